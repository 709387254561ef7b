#include "record/assemble.h"

#include "parse/load.h"
#include "record/exit_tree.h"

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

static msprint_error *load_whole(struct path path, msprint_profile **profile)
{
    return load_profile(path.string, &(struct read_options){.plan = store_plan(NULL)}, profile);
}

/* Loads the file that ends the profile, into *ending, and adds its snapshot. */
static msprint_error *add_ending(struct splice *splice, const struct recording *recording,
                                 const struct outcome *outcome, msprint_profile **ending)
{
    const struct folder *folder = &recording->folder;
    const msprint_profile *history = splice->source;
    msprint_profile *profile = splice->collector.profile;
    if (outcome->kind != OUTCOME_WHOLE)
        TRY(provenance_note_kill(&profile->provenance, &profile->header));
    if (outcome->kind == OUTCOME_CHECKPOINT) {
        TRY(load_whole(folder_file(folder, CHECKPOINT_SNAPSHOT, outcome->pid), ending));
        return splice_add_all(splice, *ending);
    }
    if (outcome->kind == OUTCOME_CUT)
        return NULL;
    /* The user's options may have turned the tree at exit off. The profile is valid without it. */
    error_destroy(load_whole(valgrind_exit_tree(folder, outcome->pid), ending));
    return *ending ? exit_tree_add(splice, history, *ending) : NULL;
}

/* It has the command, and no limit passes on it. */
static msprint_error *make_placeholder(const struct outcome *outcome, const char *name,
                                       msprint_profile **profile)
{
    struct collector collector;
    TRY(collector_init(&collector, &(struct collector_plan){0}, name));
    struct header *header = &collector.profile->header;
    collector.profile->provenance.caveats = CAVEAT_UNMEASURED;
    buffer_append_text(&header->description, TEXT("desc: (this process left no profile)\n"));
    buffer_append_text(&header->command, buffer_text(&outcome->log->command));
    msprint_error *error =
        error_first(buffer_check(&header->description), buffer_check(&header->command));
    error = error ? error : collector_begin(&collector, &(struct snapshot){0});
    error = error ? error : collector_end(&collector);
    error = error ? error : collector_finish(&collector);
    *profile = error ? NULL : collector_take_profile(&collector);
    collector_deinit(&collector);
    return error;
}

msprint_error *assemble_profile(const struct recording *recording, const struct outcome *outcome,
                                const char *name, msprint_profile **profile)
{
    if (outcome->kind == OUTCOME_LOST)
        return make_placeholder(outcome, name, profile);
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
    error = error ? error : add_ending(&splice, recording, outcome, &ending);
    error = error ? error : splice_finish(&splice, profile);
    splice_deinit(&splice);
    profile_destroy(ending);
    profile_destroy(history);
    return error;
}
