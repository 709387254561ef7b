#include "record/assemble.h"

#include "base/number.h"
#include "model/splice.h"
#include "parse/load.h"

#define HEAP_ROOT " (heap allocation functions) malloc/new/new[], --alloc-fns, etc."
#define PAGES_LABEL PAGES_ROOT " mmap/mremap/brk, --alloc-fns, etc."

/* Massif's defaults. */
enum { USUAL_DEPTH = 30, USUAL_HEAP_ADMIN = 8, USUAL_ALIGNMENT = 16 };

static bool is_private_option(struct text word)
{
    return text_contains(word, TEXT("/" FOLDER_NAME_START)) &&
           (text_starts(word, TEXT("--massif-out-file=")) ||
            text_starts(word, TEXT("--xtree-memory-file=")));
}

static void join_lines(char *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (bytes[i] == '\n')
            bytes[i] = ' ';
}

msprint_error *assemble_tidy_header(struct header *header)
{
    join_lines(header->command.data, header->command.length);
    join_lines(header->description.data, header->description.length);
    struct buffer tidy = {0};
    for (struct text rest = text_trim_end(buffer_text(&header->description)); rest.length;) {
        struct text word = text_split(&rest, ' ');
        if (!is_private_option(word))
            buffer_format(&tidy, "%s%.*s", tidy.length ? " " : "", TEXT_ARGS(word));
    }
    buffer_append_text(&tidy, TEXT("\n"));
    buffer_deinit(&header->description);
    header->description = tidy;
    return buffer_check(&tidy);
}

/* "desc:" has the options that Massif took, those from VALGRIND_OPTS and .valgrindrc too. */
static uint64_t number_option(const struct header *header, struct text name, uint64_t usual)
{
    struct text given = header_option(header, name);
    uint64_t value;
    return number_take(&given, &value) == NUMBER_OK ? value : usual;
}

static msprint_error *add_exit(struct splice *splice, const msprint_profile *tallies)
{
    msprint_profile *profile = splice->collector.profile;
    const struct header *header = &profile->header;
    if (tallies->snapshot_count < 2 || tallies->snapshots[1].tally_count != COUNT_BLOCKS)
        return NULL;
    bool is_pages = profile->provenance.measure == MEASURE_PAGES;
    uint64_t admin = is_pages ? 0 : number_option(header, TEXT("--heap-admin="), USUAL_HEAP_ADMIN);
    struct splice_edit edit = {.figures = tallies->snapshots[0],
                               .root_label = is_pages ? TEXT(PAGES_LABEL) : TEXT(HEAP_ROOT),
                               .most_depth =
                                   (size_t)number_option(header, TEXT("--depth="), USUAL_DEPTH)};
    /* The rounding is unknown. Reuse the last snapshot's overhead, within what the blocks allow. */
    uint64_t rounding =
        is_pages ? 0 : number_option(header, TEXT("--alignment="), USUAL_ALIGNMENT) - 1;
    uint64_t blocks = tallies->snapshots[1].heap;
    const struct snapshot *last = &profile->snapshots[profile->snapshot_count - 1];
    edit.figures.extra =
        number_max(admin * blocks, number_min(last->extra, (admin + rounding) * blocks));
    edit.figures.time =
        number_max(last->time + 1, header->time_unit == TIME_MILLISECONDS ? edit.figures.time : 0);
    profile->provenance.ends_at_exit = true;
    splice_from(splice, tallies);
    return splice_add(splice, 0, &edit);
}

static msprint_error *load_whole(struct path path, msprint_profile **profile)
{
    return load_profile(path.string, &(struct read_options){.plan = store_plan(NULL)}, profile);
}

/* Loads the file that ends the profile, into *ending, and adds its snapshot. */
static msprint_error *add_ending(struct splice *splice, const struct folder *folder,
                                 const struct outcome *outcome, msprint_profile **ending)
{
    msprint_profile *profile = splice->collector.profile;
    if (outcome->kind != OUTCOME_WHOLE)
        TRY(provenance_note_kill(&profile->provenance, &profile->header));
    if (outcome->kind == OUTCOME_CHECKPOINT) {
        TRY(load_whole(folder_file(folder, CHECKPOINT_SNAPSHOT, outcome->pid), ending));
        return splice_add_all(splice, *ending);
    }
    if (outcome->kind == OUTCOME_CUT ||
        header_option(&profile->header, TEXT("--alloc-fn=")).length ||
        header_option(&profile->header, TEXT("--ignore-fn=")).length)
        return NULL;
    /* The user's options may have turned the tree at exit off. The profile is valid without it. */
    error_destroy(load_whole(valgrind_exit_tree(folder, outcome->pid), ending));
    return *ending ? add_exit(splice, *ending) : NULL;
}

msprint_error *assemble_profile(const struct recording *recording, const struct outcome *outcome,
                                const char *name, msprint_profile **profile)
{
    const char *kind = outcome->kind == OUTCOME_CHECKPOINT ? CHECKPOINT_HISTORY : VALGRIND_PROFILE;
    msprint_profile *history;
    TRY(load_whole(folder_file(&recording->folder, kind, outcome->pid), &history));
    if (recording->request->valgrind.tool == TOOL_DHAT) {
        buffer_truncate(&history->name, 0);
        buffer_append_text(&history->name, text_of(name));
        *profile = history;
        return NULL;
    }
    struct splice splice;
    msprint_profile *ending = NULL;
    msprint_error *error = splice_init(&splice, store_plan(NULL), name, history);
    error = error ? error : assemble_tidy_header(&splice.collector.profile->header);
    error = error ? error : splice_add_all(&splice, history);
    error = error ? error : add_ending(&splice, &recording->folder, outcome, &ending);
    error = error ? error : splice_finish(&splice, profile);
    splice_deinit(&splice);
    profile_destroy(ending);
    profile_destroy(history);
    return error;
}
