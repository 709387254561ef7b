#include "parse/pasted/pasted.h"

#include "parse/pasted/end.h"
#include "parse/pasted/preamble.h"
#include "parse/pasted/row.h"
#include "parse/pasted/shape.h"
#include "parse/syntax.h"

#include <inttypes.h>
#include <stdlib.h>

/* A printed threshold has two decimals. */
#define HUNDREDTHS 100.0
#define ROUNDING 0.00501

struct report_parser {
    struct report_lexer lexer;
    struct collector *collector;
    struct preamble preamble;
    struct printed_tree tree;
    struct shaper shaper;
    struct snapshot row; /* the latest; it is yielded once its tree, if any, has ended */
    uint64_t row_line;
    uint64_t row_count;
    bool has_row;
    bool has_ended; /* what follows is not the report */

    size_t next_listed;
    bool skips_numbers;
    msprint_error *unlisted; /* put off until the count shows whether rows are missing */

    size_t prefix_words;
    uint64_t stray_line; /* the first line of other text since the last row or node; or 0 */
    bool tree_is_interrupted;
    struct mentions strays;
    double least_share; /* of any node that was shown */
};

bool pasted_report_is_in(struct text text)
{
    return pasted_seek(&text, TEXT("Number of snapshots:")) &&
           text_contains(text, TEXT("useful-heap(B)"));
}

static uint64_t line_number(const struct report_parser *parser)
{
    return lines_number(parser->lexer.pasted.lines);
}

static bool is_last_row(const struct report_parser *parser)
{
    return parser->preamble.has_count && parser->row_count >= parser->preamble.count;
}

static bool row_is_listed(const struct report_parser *parser)
{
    const struct preamble *preamble = &parser->preamble;
    uint64_t key = preamble->caveats & CAVEAT_WINDOW ? parser->row.number : parser->row_count - 1;
    return parser->next_listed < preamble->listed_count &&
           preamble->listed[parser->next_listed] == key;
}

static bool awaits_no_tree(const struct report_parser *parser)
{
    return parser->preamble.has_list && !row_is_listed(parser);
}

static msprint_error *check_against_list(struct report_parser *parser)
{
    bool is_listed = row_is_listed(parser);
    bool has_tree = parser->tree.count > 0;
    parser->next_listed += is_listed;
    if (!parser->preamble.has_list || parser->unlisted || is_listed == has_tree ||
        (is_listed && parser->preamble.omits_trees))
        return NULL;
    msprint_error *error = error_at_line(
        error_create(ERROR_DAMAGED, "this is an excerpt of a report: snapshot %" PRIu64 " %s",
                     parser->row.number,
                     is_listed ? "is listed as detailed, but its tree is missing"
                               : "has a tree but is not listed as detailed, so rows are missing"),
        parser->row_line);
    if (!parser->skips_numbers)
        return error;
    parser->unlisted = error;
    return NULL;
}

/* The lumps show the threshold rounded; the arguments, if they agree, have it exactly. */
static msprint_error *settle_threshold(struct report_parser *parser)
{
    const struct printed_tree *tree = &parser->tree;
    double total = (double)snapshot_total(&parser->row);
    for (size_t i = 1; i < tree->count; i++) {
        double share = total > 0 ? 100 * (double)tree->nodes[i].bytes / total : 0;
        if (!tree->nodes[i].is_report_lump && share < parser->least_share)
            parser->least_share = share;
    }
    if (!tree->has_lump_threshold)
        return NULL;
    double threshold = (double)tree->lump_threshold / HUNDREDTHS;
    double typed = parser->preamble.threshold;
    if (parser->least_share < threshold - ROUNDING)
        return error_at_line(error_create(ERROR_DAMAGED, "the report shows nodes below the "
                                                         "threshold that its own lumps name"),
                             parser->row_line);
    if (parser->preamble.has_threshold && typed > threshold - ROUNDING &&
        typed < threshold + ROUNDING)
        threshold = typed;
    parser->collector->profile->provenance.report_threshold =
        parser->least_share < threshold ? parser->least_share : threshold;
    return NULL;
}

static msprint_error *check_end(const struct report_parser *parser)
{
    enum token_kind next = parser->lexer.token.kind;
    struct tree_ending ending = {
        .is_last_snapshot = is_last_row(parser),
        .keeps_blank_lines = parser->preamble.keeps_blank_lines,
        .table_goes_on = next == TOKEN_TITLES && !parser->stray_line,
        .lacks_final_feed = next == TOKEN_END && parser->lexer.pasted.lines->lacks_final_feed,
        .last_line = next == TOKEN_END ? line_number(parser) : UINT64_MAX,
    };
    return report_check_end(&parser->tree, &ending, parser->collector->profile);
}

static msprint_error *shape_tree(struct report_parser *parser)
{
    TRY(shaper_shape(&parser->shaper, &parser->tree, parser->row.number,
                     parser->tree_is_interrupted));
    TRY(check_end(parser));
    TRY(settle_threshold(parser));
    /* ms_print marks the position that equals the peak's number, so the mark is that number. */
    bool is_marked = parser->preamble.has_mark && parser->preamble.mark == parser->row.number;
    parser->row.kind = is_marked ? SNAPSHOT_MARKED : SNAPSHOT_DETAILED;
    return NULL;
}

static msprint_error *end_snapshot(struct report_parser *parser)
{
    if (!parser->has_row)
        return NULL;
    parser->has_row = false;
    parser->has_ended |= is_last_row(parser);
    TRY(check_against_list(parser));
    if (parser->tree.count)
        TRY(shape_tree(parser));
    TRY(collector_begin(parser->collector, &parser->row));
    TRY(printed_yield(&parser->tree, parser->collector));
    printed_clear(&parser->tree);
    parser->tree_is_interrupted = false;
    return collector_end(parser->collector);
}

/* Other text is worth a warning only once more of the report follows it. */
static void resume(struct report_parser *parser)
{
    if (parser->stray_line)
        mentions_add(&parser->strays, parser->stray_line);
    parser->stray_line = 0;
}

static msprint_error *add_row(struct report_parser *parser, const struct snapshot *row)
{
    /* After other text, numbers that start again belong to some other table. */
    parser->has_ended |=
        parser->row_count && parser->stray_line && row->number <= parser->row.number;
    TRY(end_snapshot(parser));
    if (parser->has_ended)
        return NULL;
    resume(parser);
    parser->skips_numbers |= row->number != parser->row_count;
    parser->row = *row;
    parser->row_line = line_number(parser);
    parser->row_count++;
    parser->has_row = true;
    return is_last_row(parser) && awaits_no_tree(parser) ? end_snapshot(parser) : NULL;
}

static msprint_error *read_rows(struct report_parser *parser, struct text rest)
{
    for (bool found = true; found && !parser->has_ended;) {
        struct snapshot row;
        TRY(report_row_take(&rest, &row, &found));
        if (found)
            TRY(add_row(parser, &row));
    }
    return NULL;
}

/* Not counting a rule or stem at the end. */
static size_t count_words(struct text text)
{
    text = report_without_rule(text);
    text.length -= report_trailing_stem(text).length;
    size_t words = 0;
    while (pasted_take_word(&text).length)
        words++;
    return words;
}

/* Prose after the report may quote its lines, so the last tree ends as soon as it can have. */
static bool ends_last_tree(const struct report_parser *parser, struct text line)
{
    if (!parser->tree.count || !is_last_row(parser))
        return false;
    const struct printed_node *last = printed_last(&parser->tree);
    return !last->own_bars && !last->gap_bars &&
           (last->is_report_lump || last->has_closing || text_contains(line, TEXT("```")));
}

static msprint_error *read_text(struct report_parser *parser, struct text line)
{
    if (count_words(line) <= parser->prefix_words) {
        bool is_rule = report_without_rule(line).length < text_trim_end(line).length;
        return parser->tree.count && !is_rule ? printed_add_stem(&parser->tree, line) : NULL;
    }
    if (ends_last_tree(parser, line))
        return end_snapshot(parser);
    uint64_t rows_before = parser->row_count;
    TRY(read_rows(parser, report_rows_in_line(line)));
    if (parser->row_count == rows_before && !parser->stray_line)
        parser->stray_line = line_number(parser);
    return NULL;
}

static msprint_error *read_titles(struct report_parser *parser, const struct token *token)
{
    if (token->starts_line) {
        parser->prefix_words = count_words(token->before);
        parser->shaper.has_indentation = text_ends(token->before, TEXT("  "));
    }
    parser->tree_is_interrupted |= parser->stray_line != 0;
    TRY(end_snapshot(parser));
    parser->has_ended |= token->unit != parser->collector->profile->header.time_unit;
    return read_rows(parser, token->body);
}

static msprint_error *read_node(struct report_parser *parser, const struct token *token)
{
    bool is_root = token->kind == TOKEN_ROOT;
    if (is_root && token->starts_line && !parser->tree.count)
        TRY(read_rows(parser, report_rows_in_line(token->before)));
    if (is_root && parser->tree.count && is_last_row(parser))
        TRY(end_snapshot(parser));
    if (parser->has_ended)
        return NULL;
    if (!parser->has_row || is_root != !parser->tree.count) {
        TRY(end_snapshot(parser));
        return error_create(ERROR_DAMAGED, "the %s that must come before this node is missing",
                            is_root ? "row" : "root");
    }
    parser->tree_is_interrupted |= parser->stray_line != 0;
    resume(parser);
    return printed_add_node(&parser->tree, token, snapshot_total(&parser->row),
                            line_number(parser));
}

static msprint_error *read_token(struct report_parser *parser, const struct token *token)
{
    if (parser->has_ended)
        return NULL;
    if (token->kind == TOKEN_COUNT)
        return end_snapshot(parser);
    if (token->kind == TOKEN_TEXT)
        return read_text(parser, token->body);
    return token->kind == TOKEN_TITLES ? read_titles(parser, token) : read_node(parser, token);
}

static msprint_error *check_whole(struct report_parser *parser)
{
    const struct preamble *preamble = &parser->preamble;
    msprint_error *error = NULL;
    if (!preamble->has_count) {
        error = error_create(ERROR_DAMAGED, "this is an excerpt of a report: with no 'Number of "
                                            "snapshots:' line, it cannot be known to be whole");
    } else if (parser->row_count != preamble->count || !parser->row_count) {
        error = error_create(ERROR_DAMAGED,
                             "this is an excerpt of a report: it has %" PRIu64 " of its %" PRIu64
                             " snapshots",
                             parser->row_count, preamble->count);
    } else if (parser->unlisted) {
        error = error_copy(parser->unlisted);
    } else if (parser->next_listed < preamble->listed_count) {
        error = error_create(
            ERROR_DAMAGED, "the report lists a detailed snapshot %" PRIu64 " that it does not have",
            preamble->listed[parser->next_listed]);
    }
    return error_at_line(error, parser->row_line);
}

static msprint_error *read_body(struct report_parser *parser)
{
    const struct token *token = &parser->lexer.token;
    /* Prose may repeat the count, but only a second report has a list after it. */
    while (token->kind != TOKEN_END && token->kind != TOKEN_LIST) {
        TRY(read_token(parser, token));
        TRY(report_lexer_next(&parser->lexer));
    }
    TRY(end_snapshot(parser));
    TRY(check_whole(parser));
    if (token->kind == TOKEN_END)
        return NULL;
    return error_create(ERROR_DAMAGED,
                        "a second report lists its snapshots here; split the file above "
                        "that report's 'Command:' line to read it");
}

/* These hold for a salvaged excerpt too. */
static msprint_error *describe_limits(const struct report_parser *parser)
{
    const struct preamble *preamble = &parser->preamble;
    msprint_profile *profile = parser->collector->profile;
    const char *name = profile_name(profile);
    profile->provenance.caveats |= preamble->caveats;
    profile->lists_by_number = preamble->caveats & CAVEAT_WINDOW;
    if (!preamble->has_header)
        TRY(warnings_add(&profile->warnings, name,
                         "the report has lost its 'Command:' line and what Massif was asked"));
    if (parser->lexer.raw_line)
        TRY(warnings_add(
            &profile->warnings, name,
            "only the report was read, not the lines of massif.out around line %" PRIu64,
            parser->lexer.raw_line));
    if (preamble->omits_trees)
        TRY(warnings_add(&profile->warnings, name,
                         "the report was printed with --trees, so the other trees are lost"));
    TRY(mentions_warn(&parser->strays, profile, "passed over other text inside the report", "line",
                      "if a long line was wrapped there, its name is cut"));
    return shaper_warn(&parser->shaper, profile);
}

static msprint_error *read_report(struct report_parser *parser)
{
    TRY(preamble_read(&parser->preamble, &parser->lexer, &parser->collector->profile->header));
    msprint_error *error = read_body(parser);
    /* Whatever the damage, a row that was waiting for no tree is whole. */
    if (error && !parser->tree.count && awaits_no_tree(parser))
        error = error_first(end_snapshot(parser), error);
    return error_first(describe_limits(parser), error);
}

msprint_error *pasted_report_parse(struct lines *lines, struct collector *collector)
{
    struct report_parser parser = {
        .lexer.pasted.lines = lines, .collector = collector, .least_share = 100};
    msprint_error *error = read_report(&parser);
    pasted_deinit(&parser.lexer.pasted);
    free(parser.preamble.listed);
    printed_deinit(&parser.tree);
    error_destroy(parser.unlisted);
    return syntax_locate(error, lines);
}
