/*
 * DHAT gives each stack's totals for the run, and what it held at the heap's peak and at the exit.
 * Those two moments become snapshots, and the totals go on both trees. A stack's own maximum, "mb",
 * is not read: DHAT updates it only while the whole heap is at a peak.
 */
#include "parse/dhat/document.h"
#include "parse/source.h"
#include "parse/tree_builder.h"

#include <stdlib.h>

#define ALLOCATORS "(heap allocation functions) malloc/new/new[], as DHAT saw them"

enum { QUOTED_LENGTH = 32 };

/* An entry of the file's frame table. */
struct entry {
    struct text text;
    uint32_t frame; /* its number in the profile's table, if is_listed */
    bool is_listed;
    bool is_allocator;
};

struct dhat_parser {
    struct collector *collector;
    struct dhat_document document;
    struct entry *entries;
    struct tree_builder builder;
    uint64_t ticks_per_time; /* how many of the file's units make one of ours; 0 if unknown */
};

static bool matches_line(struct text line)
{
    size_t at = text_find(line, TEXT(DHAT_VERSION_KEY));
    return at != TEXT_NOT_FOUND &&
           text_starts(text_trim_start(text_from(line, at + strlen(DHAT_VERSION_KEY))), TEXT(":"));
}

/*
 * Valgrind writes frames like Massif's labels. The Rust crate ends them with "(file:line:column)".
 */
static struct frame parts_of(struct text entry)
{
    struct frame parts = frame_parse(entry);
    if (parts.is_lump)
        return FRAME_NAMED(entry);
    number_take_after_colon(&parts.file, &parts.line);
    if (text_equals(parts.file, TEXT("???"))) {
        parts.file = TEXT("");
        parts.line = 0;
    }
    return parts;
}

/* Some versions of each profiler start a stack with their own hook, which the root stands for. */
static bool is_allocator(struct text entry)
{
    struct frame parts = parts_of(entry);
    return text_equals(entry, TEXT("[root]")) ||
           text_starts(path_base_name(parts.object), TEXT("vgpreload_")) ||
           text_starts(path_base_name(parts.file), TEXT("vg_replace_")) ||
           text_starts(parts.function, TEXT("<dhat::"));
}

static msprint_error *list_entries(struct dhat_parser *parser)
{
    const struct dhat_document *document = &parser->document;
    if (!(parser->entries = calloc(document->frame_count + 1, sizeof *parser->entries)))
        return error_no_memory();
    struct text rest = buffer_text(&document->frames);
    for (size_t i = 0; i < document->frame_count; i++) {
        parser->entries[i].text = text_split(&rest, '\n');
        parser->entries[i].is_allocator = is_allocator(parser->entries[i].text);
    }
    return NULL;
}

static msprint_error *follow_stack(struct dhat_parser *parser, const struct dhat_point *point,
                                   uint32_t *path)
{
    for (size_t i = 0; i < point->depth; i++) {
        struct entry *entry = &parser->entries[parser->document.steps[point->first_step + i]];
        if (entry->is_allocator && *path == STACK_EMPTY)
            continue;
        if (!entry->is_listed) {
            struct frame parts = parts_of(entry->text);
            TRY(frames_add_parts(&parser->collector->profile->frames, &parts, &entry->frame));
            entry->is_listed = true;
        }
        TRY(tree_builder_descend_listed(&parser->builder, path, entry->frame));
    }
    return tree_builder_leave_root(&parser->builder, path);
}

static msprint_error *charge(struct dhat_parser *parser, uint32_t path,
                             const struct dhat_point *point, enum dhat_figure figure)
{
    struct tree_builder *builder = &parser->builder;
    const struct dhat_amount *total = &point->amounts[DHAT_TOTAL];
    TRY(tree_builder_charge(builder, path, COUNT_BYTES, point->amounts[figure].bytes));
    TRY(tree_builder_charge(builder, path, COUNT_BLOCKS, point->amounts[figure].blocks));
    TRY(tree_builder_charge(builder, path, COUNT_ALLOCATED_BYTES, total->bytes));
    return tree_builder_charge(builder, path, COUNT_ALLOCATED_BLOCKS, total->blocks);
}

static msprint_error *yield(struct dhat_parser *parser, enum dhat_figure figure)
{
    const struct dhat_document *document = &parser->document;
    tree_builder_deinit(&parser->builder);
    TRY(tree_builder_init(&parser->builder, parser->collector, ALLOCATORS));
    uint64_t ticks = figure == DHAT_PEAK ? document->peak_time : document->exit_time;
    struct snapshot snapshot = {.number = collector_count(parser->collector),
                                .time = parser->ticks_per_time ? ticks / parser->ticks_per_time : 0,
                                .heap = document->sums[figure].bytes,
                                .kind = figure == DHAT_PEAK ? SNAPSHOT_MARKED : SNAPSHOT_DETAILED};
    TRY(tree_builder_begin(&parser->builder, &snapshot, document->point_count > 0));
    /* A run that allocated nothing still has its counts. */
    TRY(charge(parser, STACK_EMPTY, &(struct dhat_point){0}, figure));
    for (size_t i = 0; parser->collector->tree_wanted && i < document->point_count; i++) {
        uint32_t path = STACK_EMPTY;
        TRY(follow_stack(parser, &document->points[i], &path));
        TRY(charge(parser, path, &document->points[i], figure));
    }
    return tree_builder_end(&parser->builder);
}

static msprint_error *choose_time_unit(struct dhat_parser *parser)
{
    static const struct {
        const char *name;
        enum time_unit unit;
        uint64_t ticks;
    } units[] = {
        {"instrs", TIME_INSTRUCTIONS, 1},     {"ms", TIME_MILLISECONDS, 1},
        {"\u00b5s", TIME_MILLISECONDS, 1000}, {"\u03bcs", TIME_MILLISECONDS, 1000},
        {"us", TIME_MILLISECONDS, 1000},      {"ns", TIME_MILLISECONDS, 1000000},
    };
    msprint_profile *profile = parser->collector->profile;
    const char *name = buffer_string(&parser->document.time_unit);
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (strcmp(name, units[i].name) == 0) {
            profile->header.time_unit = units[i].unit;
            parser->ticks_per_time = units[i].ticks;
            return NULL;
        }
    }
    return warnings_add(&profile->warnings, profile_name(profile),
                        "its unit of time, '%.*s', is unknown, so all times are given as 0",
                        QUOTED_LENGTH, name);
}

/* The mode is free text, such as "heap" or "rust-heap". */
static msprint_error *check_mode(const struct dhat_document *document)
{
    struct text mode = buffer_text(&document->mode);
    struct text unit = buffer_text(&document->byte_unit);
    bool is_bytes = !unit.length || text_equals(unit, TEXT("bytes"));
    if (is_bytes && text_ends(mode, TEXT("heap")))
        return NULL;
    bool is_copy = is_bytes && text_ends(mode, TEXT("copy"));
    const struct dhat_amount *total = &document->sums[DHAT_TOTAL];
    return error_create(ERROR_REFUSED,
                        "this DHAT file is of the mode '%.*s', which says nothing of the heap "
                        "(%s: %s; %s: %s); open it in dh_view.html, or record in the mode 'heap'",
                        TEXT_ARGS(text_upto(mode, QUOTED_LENGTH)),
                        is_copy ? "bytes copied" : "units", number_grouped(total->bytes).string,
                        is_copy ? "copies" : "events", number_grouped(total->blocks).string);
}

static msprint_error *check_sums(const struct dhat_amount *sums, msprint_profile *profile)
{
    if (sums[DHAT_EXIT].bytes <= sums[DHAT_PEAK].bytes &&
        sums[DHAT_PEAK].bytes <= sums[DHAT_TOTAL].bytes)
        return NULL;
    return warnings_add(&profile->warnings, profile_name(profile),
                        "its figures contradict each other: %s B allocated in all, %s B at the "
                        "peak, %s B at the exit",
                        number_grouped(sums[DHAT_TOTAL].bytes).string,
                        number_grouped(sums[DHAT_PEAK].bytes).string,
                        number_grouped(sums[DHAT_EXIT].bytes).string);
}

static msprint_error *read_profile(struct dhat_parser *parser, struct stream *stream)
{
    const struct dhat_document *document = &parser->document;
    msprint_profile *profile = parser->collector->profile;
    TRY(dhat_document_read(&parser->document, stream));
    TRY(error_at_line(check_mode(document), 1));
    TRY(choose_time_unit(parser));
    TRY(list_entries(parser));
    buffer_append_text(&profile->header.command, buffer_text(&document->command));
    TRY(buffer_check(&profile->header.command));
    profile->provenance.has_no_timeline = true;
    provenance_read_words(&profile->provenance, buffer_text(&document->provenance));
    profile->provenance.ends_at_exit = document->has_lifetimes;
    profile->provenance.measure = document->has_lifetimes ? MEASURE_HEAP : MEASURE_ALLOCATED;
    TRY(provenance_write_description(&profile->provenance, &profile->header.description));
    if (!document->has_lifetimes)
        return yield(parser, DHAT_TOTAL);
    TRY(check_sums(document->sums, profile));
    TRY(yield(parser, DHAT_PEAK));
    return yield(parser, DHAT_EXIT);
}

/* The file may be one long line, so its stream is read directly. */
static msprint_error *parse(struct lines *lines, struct collector *collector)
{
    struct dhat_parser parser = {.collector = collector};
    msprint_error *error = read_profile(&parser, lines->stream);
    tree_builder_deinit(&parser.builder);
    free(parser.entries);
    dhat_document_deinit(&parser.document);
    return error;
}

const struct source source_dhat = {"dhat", "a DHAT file", matches_line, parse};
