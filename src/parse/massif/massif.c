/*
 * A file is a header and snapshots, each six fields and perhaps a tree. heaptrack writes the header
 * last, and only that says whether times are in seconds. So times above a header are read as
 * seconds, which keeps their fractions, and are scaled back if the unit proves to be another.
 */
#include "parse/massif/massif.h"

#include "parse/massif/header.h"
#include "parse/massif/tree.h"
#include "parse/syntax.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MILLISECOND_SCALE = 3 };

/* The line is empty at the end of the file. */
static ALWAYS_INLINE msprint_error *next_significant(struct lines *lines, struct text *line)
{
    for (bool found = true; found;) {
        TRY(lines_next(lines, line, &found));
        /* The usual lines need no closer look. */
        if (line->length && line->data[0] == '#')
            continue;
        if (line->length && (line->data[0] > '#' || syntax_significant(*line).length))
            break;
    }
    return NULL;
}

static bool is_blank_tail(struct text rest)
{
    return !rest.length || !syntax_significant(rest).length;
}

static msprint_error *unexpected_field(struct text key, const char *value, struct text line)
{
    if (!line.length)
        return error_create(ERROR_DAMAGED, "the file is cut short before a snapshot's '%.*s' line",
                            TEXT_ARGS(key));
    struct buffer what = {0};
    buffer_format(&what, "'%.*s' and %s", TEXT_ARGS(key), value);
    msprint_error *error = what.failed ? error_no_memory() : syntax_unexpected(what.data, line);
    buffer_deinit(&what);
    return error;
}

/* For a field whose value was taken with this result, leaving the rest. */
static ALWAYS_INLINE msprint_error *check_field(enum number_result result, struct text rest,
                                                struct text key, const char *value,
                                                struct text line)
{
    if (result == NUMBER_TOO_LARGE)
        return syntax_number_too_large();
    return result == NUMBER_OK && is_blank_tail(rest) ? NULL : unexpected_field(key, value, line);
}

static ALWAYS_INLINE bool take_key(struct text *line, struct text key)
{
    bool is_there = text_take(line, key);
    if (line->length && byte_is_space(line->data[0]))
        *line = text_trim_start(*line);
    return is_there;
}

static ALWAYS_INLINE msprint_error *parse_field(struct text line, struct text key, uint64_t *value)
{
    struct text rest = line;
    enum number_result result = take_key(&rest, key) ? number_take(&rest, value) : NUMBER_MISSING;
    return check_field(result, rest, key, "a plain unsigned integer", line);
}

static ALWAYS_INLINE msprint_error *read_field(struct lines *lines, struct text key,
                                               uint64_t *value)
{
    struct text line;
    TRY(next_significant(lines, &line));
    return parse_field(line, key, value);
}

static msprint_error *read_time(struct massif_parser *parser, uint64_t *time)
{
    struct text line;
    TRY(next_significant(parser->lines, &line));
    struct text rest = line;
    enum number_result result = NUMBER_MISSING;
    if (take_key(&rest, TEXT("time="))) {
        struct text whole = rest;
        if (!parser->time_scale && number_take(&whole, time) == NUMBER_OK && !whole.length)
            return NULL;
        result = number_take_real(&rest, parser->time_scale, time);
    }
    return check_field(result, rest, TEXT("time="), "an unsigned number", line);
}

static msprint_error *read_kind(struct lines *lines, uint8_t *kind)
{
    struct text line;
    TRY(next_significant(lines, &line));
    struct text rest = line;
    if (take_key(&rest, TEXT("heap_tree=")))
        for (*kind = SNAPSHOT_PLAIN; *kind <= SNAPSHOT_MARKED; ++*kind) {
            struct text tail = rest;
            if (text_take(&tail, snapshot_kind_name(*kind)) && is_blank_tail(tail))
                return NULL;
        }
    return unexpected_field(TEXT("heap_tree="), "empty, detailed or peak", line);
}

static msprint_error *read_snapshot(struct massif_parser *parser, struct text first_line,
                                    struct tree_parser *trees)
{
    struct lines *lines = parser->lines;
    struct snapshot snapshot = {0};
    TRY(parse_field(first_line, TEXT("snapshot="), &snapshot.number));
    TRY(read_time(parser, &snapshot.time));
    TRY(read_field(lines, TEXT("mem_heap_B="), &snapshot.heap));
    TRY(read_field(lines, TEXT("mem_heap_extra_B="), &snapshot.extra));
    TRY(read_field(lines, TEXT("mem_stacks_B="), &snapshot.stacks));
    uint64_t last_size_line = lines_number(lines);
    TRY(read_kind(lines, &snapshot.kind));
    msprint_error *error = collector_begin(parser->collector, &snapshot);
    if (error)
        return error_at_line(error, last_size_line);
    if (snapshot.kind != SNAPSHOT_PLAIN) {
        parser->collector->tree_position = lines_position(lines) + lines_current(lines).length + 1;
        TRY(tree_parser_run(trees, lines, parser->collector, parser->is_heaptracks));
    }
    return collector_end(parser->collector);
}

/* Times above the header were read as if in seconds. This is for when they were not. */
static void unscale_times(msprint_profile *profile)
{
    for (size_t i = 0; i < profile->snapshot_count + profile->tree_count; i++) {
        uint64_t *time = i < profile->snapshot_count
                             ? &profile->snapshots[i].time
                             : &profile->trees[i - profile->snapshot_count].snapshot.time;
        *time = *time / 1000 + (*time % 1000 >= 500);
    }
}

static msprint_error *read_late_header(struct massif_parser *parser)
{
    msprint_profile *profile = parser->collector->profile;
    bool in_seconds;
    lines_put_back(parser->lines);
    TRY(massif_header_read(parser->lines, &profile->header, &in_seconds));
    parser->header_is_last = false;
    if (!in_seconds)
        unscale_times(profile);
    return NULL;
}

/* For --salvage. Only heaptrack writes fractions, and Massif's default unit is instructions. */
static const char *guess_time_unit(msprint_profile *profile)
{
    profile->header.time_unit = TIME_MILLISECONDS;
    for (size_t i = 0; i < profile->snapshot_count; i++)
        if (profile->snapshots[i].time % 1000)
            return "seconds";
    profile->header.time_unit = TIME_INSTRUCTIONS;
    unscale_times(profile);
    return "instructions";
}

static msprint_error *second_profile(void)
{
    return error_create(ERROR_DAMAGED,
                        "a second profile starts here; split the file at this line to read it");
}

/* Whether the line could be what is left of a snapshot, even under a mail's quoting. */
static bool is_of_a_snapshot(struct text line)
{
    struct node_line node;
    return text_contains(line, TEXT("snapshot=")) || text_contains(line, TEXT("_B=")) ||
           text_contains(line, TEXT("heap_tree=")) || text_starts(line, TEXT("time=")) ||
           text_starts(line, TEXT("time_unit:")) ||
           node_line_parse(text_trim_start(line), &node) != NUMBER_MISSING;
}

/* A signature's dashes, or the end of a Markdown block. */
static bool is_closing_mark(struct text line)
{
    line = text_trim(line);
    return text_equals(line, TEXT("--")) || text_equals(line, TEXT("```"));
}

/* Skips the text after a profile. Returns the complaint if that text holds more of a profile. */
static msprint_error *skip_trailer(struct massif_parser *parser, struct text line,
                                   msprint_error *complaint)
{
    struct lines *lines = parser->lines;
    bool is_closed = is_closing_mark(line);
    parser->trailer_line = lines_number(lines);
    complaint = error_at_line(complaint, parser->trailer_line);
    for (bool found = true; found;) {
        if (is_of_a_snapshot(line))
            return complaint;
        msprint_error *error = lines_next(lines, &line, &found);
        if (error)
            return error_first(error, complaint);
    }
    error_destroy(complaint);
    /* Any other text might be a note that the rest was left out. */
    if (!is_closed)
        parser->collector->profile->provenance.caveats |= CAVEAT_MAY_BE_CUT;
    return NULL;
}

/* Like next_significant, where the profile may end and be followed by a signature. */
static msprint_error *next_after_snapshot(struct massif_parser *parser, struct text *line)
{
    bool follows_blank = false;
    for (bool follows_rule = false;; follows_blank = !text_trim_start(*line).length) {
        bool found;
        TRY(lines_next(parser->lines, line, &found));
        if (!found)
            parser->sign_of_cut = parser->lines->lacks_final_feed ? "has no line feed"
                                  : follows_rule                  ? "starts another snapshot"
                                                                  : NULL;
        if (!found || text_starts(*line, TEXT("snapshot=")))
            return NULL;
        follows_rule = text_starts(*line, TEXT("#-----------"));
        if (!text_starts(*line, TEXT("#")) && syntax_significant(*line).length)
            break;
    }
    /* A later part of a split file stops with an error here, and the serial reading takes over. */
    bool may_end = parser->most_snapshots == SIZE_MAX && collector_count(parser->collector) &&
                   !parser->header_is_last;
    if (!may_end || massif_starts_profile(*line) || !(follows_blank || is_closing_mark(*line)))
        return NULL;
    TRY(skip_trailer(parser, *line,
                     syntax_unexpected("'snapshot=' or the end of the file", *line)));
    *line = TEXT("");
    return NULL;
}

static msprint_error *read_snapshots(struct massif_parser *parser, struct tree_parser *trees)
{
    struct lines *lines = parser->lines;
    for (;;) {
        struct text line;
        TRY(next_after_snapshot(parser, &line));
        if (!line.length)
            return NULL;
        if (massif_starts_header(line)) {
            if (!parser->header_is_last)
                return second_profile();
            TRY(read_late_header(parser));
            TRY(next_after_snapshot(parser, &line));
            if (!line.length)
                return NULL;
            return massif_starts_profile(line) ? second_profile()
                                               : syntax_unexpected("the end of the file", line);
        }
        /* Stop only at a snapshot. Any other line must fail here, where its context is known. */
        bool is_full = lines_position(lines) >= parser->stop_at ||
                       collector_count(parser->collector) >= parser->most_snapshots;
        if (is_full && text_starts(line, TEXT("snapshot="))) {
            parser->stopped = true;
            parser->stopped_at = lines_position(lines);
            lines_put_back(lines);
            return NULL;
        }
        TRY(read_snapshot(parser, line, trees));
    }
}

/* If the bad line is the last and lacks its line feed, add that the file was cut short. */
static msprint_error *locate_error(const struct massif_parser *parser, msprint_error *error)
{
    if (!error || error->kind == ERROR_SYSTEM)
        return error;
    const struct lines *lines = parser->lines;
    if (error->kind == ERROR_DAMAGED && lines->lacks_final_feed && lines->count)
        error = error_append(error, "; the file is cut short in this line");
    if (parser->header_is_last && error->kind != ERROR_REFUSED &&
        collector_count(parser->collector))
        error = error_append(error, "; with no header, times can only be guessed to be in %s",
                             guess_time_unit(parser->collector->profile));
    return error_at_line(error, lines_number(lines));
}

msprint_error *massif_read_snapshots(struct massif_parser *parser)
{
    struct tree_parser *trees = tree_parser_create();
    parser->stopped = false;
    msprint_error *error = trees ? read_snapshots(parser, trees) : error_no_memory();
    free(trees);
    return locate_error(parser, error);
}

static msprint_error *read_comments(struct lines *lines, struct provenance *provenance)
{
    struct text line;
    bool found;
    do {
        TRY(lines_next(lines, &line, &found));
        provenance_read_comment(provenance, line);
    } while (found && !syntax_significant(line).length);
    if (found)
        lines_put_back(lines);
    return NULL;
}

msprint_error *massif_begin(struct massif_parser *parser, struct lines *lines,
                            struct collector *collector)
{
    *parser = (struct massif_parser){
        .lines = lines, .collector = collector, .stop_at = UINT64_MAX, .most_snapshots = SIZE_MAX};
    TRY(massif_header_seek(lines, &collector->profile->header, &parser->header_is_last));
    bool in_seconds = parser->header_is_last;
    if (!parser->header_is_last)
        TRY(locate_error(parser,
                         massif_header_read(lines, &collector->profile->header, &in_seconds)));
    parser->is_heaptracks =
        parser->header_is_last || header_is_heaptracks(&collector->profile->header);
    parser->time_scale = in_seconds ? MILLISECOND_SCALE : 0;
    return read_comments(lines, &collector->profile->provenance);
}

msprint_error *massif_end(struct massif_parser *parser)
{
    msprint_profile *profile = parser->collector->profile;
    parser->collector->reads_past_damage = parser->header_is_last;
    if (parser->header_is_last)
        return locate_error(parser, error_create(ERROR_DAMAGED,
                                                 "this is only part of a profile: the 'cmd:' "
                                                 "and 'time_unit:' lines are missing"));
    if (!profile->snapshot_count)
        return locate_error(parser, error_create(ERROR_REFUSED,
                                                 "there is a header but no snapshot: the process "
                                                 "was probably killed; let it exit, or take a "
                                                 "snapshot with vgdb"));
    if (parser->trailer_line)
        return warnings_add(&profile->warnings, profile_name(profile),
                            "the text from line %" PRIu64 " on is no part of the profile, and was "
                            "left out%s",
                            parser->trailer_line,
                            profile->provenance.caveats & CAVEAT_MAY_BE_CUT
                                ? "; the profile may be cut short there"
                                : "");
    if (!parser->sign_of_cut)
        return NULL;
    profile->provenance.caveats |= CAVEAT_MAY_BE_CUT;
    return warnings_add(&profile->warnings, profile_name(profile),
                        "line %" PRIu64 ", the last, %s: the file may be cut short",
                        lines_number(parser->lines), parser->sign_of_cut);
}

msprint_error *massif_parse(struct lines *lines, struct collector *collector)
{
    struct massif_parser parser;
    TRY(massif_begin(&parser, lines, collector));
    TRY(massif_read_snapshots(&parser));
    return massif_end(&parser);
}
