/*
 * Snapshots are independent, so we cut the file into equal ranges, and each thread starts at the
 * first "snapshot=" line in its range. A part is joined to the result only if it met no error and
 * starts exactly where the previous part stopped. The rest of the file is then read serially, so
 * every error is reported as one thread would report it.
 */
#include "parse/massif/split.h"

#include "base/schedule.h"
#include "parse/massif/massif.h"

/* Bounds what the parts hold before they are joined and thinned. */
enum { PART_MOST_SNAPSHOTS = 16384 };

struct part {
    struct massif_parser parser;
    struct collector collector;
    uint64_t from;
    uint64_t started_at; /* UINT64_MAX if its range has no snapshot */
    uint64_t line_count;
    msprint_error *error;
};

struct split {
    const struct origin *origin;
    size_t read_size;
    struct part parts[SPLIT_MOST_PARTS];
};

static msprint_error *seek_snapshot(struct part *part, struct lines *lines)
{
    struct text line;
    bool found;
    /* The reading starts one byte early, so the first line is never a whole one. */
    TRY(lines_next(lines, &line, &found));
    do
        TRY(lines_next(lines, &line, &found));
    while (found && !text_starts(line, TEXT("snapshot=")) &&
           lines_position(lines) < part->parser.stop_at);
    if (found && lines_position(lines) < part->parser.stop_at) {
        part->started_at = lines_position(lines);
        lines_put_back(lines);
    }
    return NULL;
}

static msprint_error *parse_later_part(struct part *part, struct lines *lines)
{
    TRY(seek_snapshot(part, lines));
    if (part->started_at == UINT64_MAX)
        return NULL;
    uint64_t lines_skipped = lines_number(lines);
    part->parser.lines = lines;
    part->parser.collector = &part->collector;
    part->parser.most_snapshots = PART_MOST_SNAPSHOTS;
    TRY(massif_read_snapshots(&part->parser));
    part->line_count = lines_number(lines) - lines_skipped;
    return NULL;
}

static void parse_part(void *context, size_t index)
{
    struct split *split = context;
    struct part *part = &split->parts[index];
    if (index == 0) {
        part->error = massif_read_snapshots(&part->parser);
        return;
    }
    if (part->error)
        return;
    struct origin copy;
    struct lines lines;
    origin_clone(&copy, split->origin, part->from - 1);
    lines_init(&lines, &copy.stream, split->read_size);
    part->error = parse_later_part(part, &lines);
    lines_deinit(&lines);
    origin_close(&copy);
}

/* Joins the parts that follow on, and leaves the parser and its line count after the last. */
static msprint_error *join_parts(struct split *split, unsigned part_count, uint64_t *line_count)
{
    struct massif_parser *parser = &split->parts[0].parser;
    for (unsigned i = 1; i < part_count && parser->stopped; i++) {
        struct part *part = &split->parts[i];
        if (part->error || part->started_at != parser->stopped_at ||
            collector_count(parser->collector) > LIMIT_SNAPSHOTS - PART_MOST_SNAPSHOTS)
            continue;
        TRY(collector_join(parser->collector, &part->collector));
        parser->stopped = part->parser.stopped;
        parser->stopped_at = part->parser.stopped_at;
        parser->sign_of_cut = part->parser.sign_of_cut;
        *line_count += part->line_count;
    }
    return NULL;
}

static msprint_error *finish(struct split *split, unsigned part_count)
{
    struct massif_parser *parser = &split->parts[0].parser;
    if (!parser->stopped)
        return massif_end(parser);
    uint64_t line_count = lines_number(parser->lines);
    TRY(join_parts(split, part_count, &line_count));

    struct origin copy;
    struct lines rest;
    origin_clone(&copy, split->origin, parser->stopped_at);
    lines_init(&rest, &copy.stream, split->read_size);
    rest.lines_before = line_count;
    parser->lines = &rest;
    parser->stop_at = UINT64_MAX;
    msprint_error *error = parser->stopped ? massif_read_snapshots(parser) : NULL;
    error = error ? error : massif_end(parser);
    lines_deinit(&rest);
    origin_close(&copy);
    return error;
}

msprint_error *split_parse(const struct origin *origin, struct lines *lines,
                           struct collector *collector, unsigned part_count)
{
    struct split split = {.origin = origin, .read_size = lines->read_size};
    struct massif_parser first;
    TRY(massif_begin(&first, lines, collector));
    if (first.header_is_last)
        part_count = 1;
    uint64_t part_size = origin->size / part_count;
    for (unsigned i = 0; i < part_count; i++) {
        struct part *part = &split.parts[i];
        *part = (struct part){.parser = first, .from = part_size * i, .started_at = UINT64_MAX};
        if (i + 1 < part_count)
            part->parser.stop_at = part_size * (i + 1);
        if (i > 0)
            part->error = collector_init_part(&part->collector, collector);
    }
    schedule_each(part_count, part_count, parse_part, &split);

    msprint_error *error = split.parts[0].error ? split.parts[0].error : finish(&split, part_count);
    for (unsigned i = 1; i < part_count; i++) {
        collector_deinit(&split.parts[i].collector);
        error_destroy(split.parts[i].error);
    }
    return error;
}
