/*
 * A report is a preamble followed by rows, some of which have a tree. A paste is any part of that,
 * among other text.
 *
 * We hold each row until its tree has ended, and then pass it to the collector. A tree above the
 * table's titles may be a quotation in prose, so we use it only if no table follows.
 *
 * The count of snapshots, the list of detailed ones and the percentages are redundant, so they
 * reveal what is missing. We read on past a missing part, since an excerpt can still answer, but
 * stop at a contradiction.
 */
#include "parse/pasted/pasted.h"

#include "base/number.h"
#include "parse/pasted/preamble.h"
#include "parse/pasted/refusal.h"
#include "parse/pasted/shape.h"
#include "parse/syntax.h"

#include <inttypes.h>

/* A report may follow a long log, but an endless stream must be refused. */
enum { MIB_ABOVE_REPORT = 32 };

struct parser {
    struct lexer lexer;
    struct collector *collector;
    struct preamble preamble;
    struct refusal refusal;
    struct printed_tree tree;
    msprint_error *missing;  /* the first part that is */
    msprint_error *conflict; /* the first contradiction */

    struct snapshot row; /* the latest */
    uint64_t row_line;
    uint64_t row_count;
    uint64_t tree_count;
    bool has_table;
    bool has_row;
    bool has_marked_tree;
    bool lacks_row;   /* some tree had none */
    bool starts_late; /* the first row is not snapshot 0 */
    bool tree_has_ended;
    bool report_has_ended;

    uint64_t stray_line; /* the first line of other text since the last row or node; or 0 */
    uint64_t note_line;  /* the first such line inside the report */
    uint64_t quote_line; /* the first node of what is not one of its trees */
};

bool pasted_report_is_in(struct text text)
{
    text = text_from(text, text_find(text, TEXT("Number of snapshots:")));
    return text_contains(text, TEXT("useful-heap(B)"));
}

static bool is_counted(const struct parser *parser)
{
    return parser->has_table && parser->preamble.has_count;
}

static bool is_last_row(const struct parser *parser)
{
    return is_counted(parser) && parser->row_count >= parser->preamble.count;
}

/* A file that was cut short still has its first rows. Without them, it is a deliberate excerpt. */
static bool may_be_fragment(const struct parser *parser)
{
    return !is_counted(parser) || (parser->starts_late && !is_last_row(parser) &&
                                   !(parser->preamble.arguments.caveats & CAVEAT_WINDOW));
}

/* The latest row as the list names it. That has positions, unless the report is of a window. */
static uint64_t row_in_list(const struct parser *parser)
{
    bool is_by_number = parser->preamble.arguments.caveats & CAVEAT_WINDOW;
    return is_by_number ? parser->row.number : parser->row_count - 1;
}

/* Keeps damage for the end, and returns any other error. */
static msprint_error *defer(const struct parser *parser, msprint_error **kept, msprint_error *error)
{
    if (error && error->kind != ERROR_DAMAGED)
        return error;
    *kept = error_first(*kept, syntax_locate(error, parser->lexer.pasted.lines));
    return NULL;
}

static msprint_error *end_tree(struct parser *parser)
{
    const struct token *next = &parser->lexer.token;
    const struct preamble *preamble = &parser->preamble;
    struct tree_ending ending = {
        .is_last_snapshot =
            is_last_row(parser) || (may_be_fragment(parser) && next->kind != TOKEN_TITLES),
        .is_fragment = may_be_fragment(parser),
        /* One of the lines after the list is a rule; any other is blank. */
        .keeps_blank_lines = preamble->has_list && preamble->lines_after_list > 1,
        .table_goes_on = next->kind == TOKEN_TITLES && !parser->stray_line,
        .lacks_final_feed = next->kind == TOKEN_END && parser->lexer.pasted.lines->lacks_final_feed,
        .last_line = next->kind == TOKEN_END ? next->line : UINT64_MAX,
    };
    TRY(defer(parser, &parser->missing, shape_tree(&parser->tree, &ending, parser->row.number)));
    if (!parser->tree.count)
        return NULL;
    struct printed_node *root = parser->tree.nodes;
    if (parser->tree.lacks_size)
        root->bytes = root->child_bytes;
    parser->lacks_row |= !parser->has_row;
    if (!parser->has_row)
        parser->row = (struct snapshot){.heap = root->bytes};
    /* ms_print compares positions with the peak's number, so the mark is a snapshot number. */
    bool is_marked = parser->has_row && preamble->has_mark && preamble->mark == parser->row.number;
    parser->row.kind = is_marked ? SNAPSHOT_MARKED : SNAPSHOT_DETAILED;
    parser->has_marked_tree |= is_marked;
    parser->tree_count++;
    msprint_error *error =
        printed_deduce_threshold(&parser->tree, preamble->arguments.threshold,
                                 &parser->collector->profile->provenance.report_threshold);
    return defer(parser, &parser->conflict, error_at_line(error, parser->row_line));
}

static msprint_error *end_snapshot(struct parser *parser)
{
    if (!parser->has_row && !parser->tree.count)
        return NULL;
    parser->report_has_ended |= is_last_row(parser);
    preamble_match_row(&parser->preamble, row_in_list(parser), parser->tree.count > 0,
                       parser->row_line);
    msprint_error *error = parser->tree.count ? end_tree(parser) : NULL;
    if (!error && (parser->tree.count || (parser->has_row && parser->has_table))) {
        error = collector_begin(parser->collector, &parser->row);
        error = error ? error : printed_yield(&parser->tree, parser->collector);
        error = error ? error : collector_end(parser->collector);
    }
    parser->tree.count = 0;
    buffer_truncate(&parser->tree.text, 0);
    parser->has_row = parser->tree_has_ended = parser->tree.is_cut = false;
    return error;
}

/* Other text is worth a warning only once more of the report follows it. */
static void resume(struct parser *parser)
{
    if (!parser->note_line && (parser->has_table || parser->tree.count))
        parser->note_line = parser->stray_line;
    parser->stray_line = 0;
}

static msprint_error *add_row(struct parser *parser, const struct snapshot *row)
{
    /* After other text, numbers that start again belong to some other table. */
    parser->report_has_ended |= parser->has_table && parser->row_count && parser->stray_line &&
                                row->number <= parser->row.number;
    if (parser->has_table)
        TRY(end_snapshot(parser));
    if (parser->report_has_ended)
        return NULL;
    resume(parser);
    parser->row = *row;
    parser->row_line = parser->lexer.token.line;
    parser->row_count = parser->has_table ? parser->row_count + 1 : 1;
    if (parser->row_count == 1)
        parser->starts_late = row->number > 0;
    parser->has_row = true;
    parser->report_has_ended = is_last_row(parser) && parser->preamble.has_list &&
                               !preamble_lists_next(&parser->preamble, row_in_list(parser));
    return NULL;
}

/* Above a table, any numbers may stand in a line, and only those right above a tree matter. */
static msprint_error *read_rows(struct parser *parser, struct text rest, bool *has_any)
{
    *has_any = false;
    for (bool found = parser->has_table || !parser->tree.count;
         found && !parser->report_has_ended;) {
        struct snapshot row;
        msprint_error *error = lexer_take_row(&rest, &row, &found);
        if (error && parser->has_table)
            return error;
        error_destroy(error);
        if (found)
            TRY(add_row(parser, &row));
        *has_any |= found;
    }
    return NULL;
}

/* Prose after the report may quote its lines, so end the last tree at the first chance. */
static bool ends_last_tree(const struct parser *parser, struct text line)
{
    if (!parser->tree.count || !(is_last_row(parser) || may_be_fragment(parser)))
        return false;
    const struct printed_node *last = printed_last(&parser->tree);
    bool is_fence = text_contains(line, TEXT("```"));
    return !last->own_bars && !last->gap_bars &&
           (last->is_report_lump || last->has_closing || is_fence);
}

static msprint_error *read_text(struct parser *parser, struct text line)
{
    if (lexer_count_words(line) <= parser->lexer.prefix_words) {
        bool is_rule = lexer_without_rule(line).length < text_trim_end(line).length;
        bool is_indent = parser->tree.count && !parser->tree_has_ended && !is_rule;
        return is_indent ? printed_add_indent(&parser->tree, line) : NULL;
    }
    parser->tree_has_ended |= ends_last_tree(parser, line);
    parser->report_has_ended |= parser->tree_has_ended && is_last_row(parser);
    bool has_rows;
    TRY(read_rows(parser, lexer_rows_in_line(line), &has_rows));
    if (!has_rows && !parser->stray_line)
        parser->stray_line = parser->lexer.token.line;
    if (!has_rows && !parser->has_table && !parser->tree.count)
        parser->has_row = false;
    return NULL;
}

/* Discards the tree that was held, because a table or a better tree has come after it. */
static void start_again(struct parser *parser, bool deserves_warning)
{
    parser->quote_line = parser->tree.count && deserves_warning ? parser->tree.nodes[0].line : 0;
    printed_deinit(&parser->tree);
    parser->tree = (struct printed_tree){.least_percent = 100};
    error_destroy(parser->conflict);
    parser->conflict = NULL;
    parser->has_row = parser->tree_has_ended = false;
    parser->row_count = parser->stray_line = parser->note_line = 0;
}

static msprint_error *read_titles(struct parser *parser, const struct token *token)
{
    if (token->starts_line)
        parser->lexer.prefix_words = lexer_count_words(token->before);
    bool is_counted_below = parser->preamble.has_count;
    if (!parser->has_table && (is_counted_below || !parser->has_row || !parser->tree.count))
        start_again(parser, !is_counted_below);
    parser->has_table = true;
    TRY(end_snapshot(parser));
    parser->report_has_ended |= token->unit != parser->collector->profile->header.time_unit;
    bool has_rows;
    return read_rows(parser, token->body, &has_rows);
}

/* Prose can quote a node's figures, but a real label starts with a space. */
static bool may_be_prose(const struct token *token)
{
    return !text_starts(token->body, token->kind == TOKEN_ROOT ? TEXT(" (") : TEXT(" "));
}

static msprint_error *another_tree(void)
{
    return error_create(ERROR_DAMAGED, "another tree starts here, and no row joins it to the text "
                                       "above: give each tree a file of its own");
}

static msprint_error *read_node(struct parser *parser, const struct token *token)
{
    struct printed_tree *tree = &parser->tree;
    bool is_root = token->kind == TOKEN_ROOT;
    if (may_be_prose(token) && (tree->count ? is_root && !is_counted(parser) : !parser->has_table))
        return read_text(parser, token->body);
    if (is_root && !parser->has_table && (tree->count == 1 || (tree->count && tree->lacks_size)))
        start_again(parser, true);
    bool has_rows;
    if (is_root && token->starts_line && !tree->count)
        TRY(read_rows(parser, lexer_rows_in_line(token->before), &has_rows));
    parser->report_has_ended |= is_root && tree->count && is_last_row(parser);
    if (parser->report_has_ended)
        return NULL;
    if (parser->tree_has_ended && !is_root) {
        parser->quote_line = parser->quote_line ? parser->quote_line : token->line;
        return NULL;
    }
    if ((is_root && tree->count) ||
        (!parser->has_row && !tree->count && parser->row_count && parser->has_table))
        return another_tree();
    struct token node = *token;
    if (!tree->count && !parser->has_table && token->starts_line) {
        parser->lexer.prefix_words = lexer_count_words(token->before);
        node.follows_note = false;
    }
    bool follows_text = parser->stray_line && tree->count;
    resume(parser);
    TRY(printed_add_node(tree, &node, parser->has_row ? &parser->row : NULL));
    printed_last(tree)->follows_text = follows_text;
    return NULL;
}

static msprint_error *read_token(struct parser *parser, const struct token *token)
{
    if (!parser->has_table) {
        refusal_read(&parser->refusal, token);
        TRY(preamble_read(&parser->preamble, token));
    }
    if (parser->report_has_ended)
        return token->kind == TOKEN_ROOT && !may_be_prose(token) && may_be_fragment(parser)
                   ? another_tree()
                   : NULL;
    if (token->kind == TOKEN_TITLES)
        return read_titles(parser, token);
    if (!parser->has_table && parser->conflict)
        return NULL;
    if (token->kind == TOKEN_TEXT)
        return read_text(parser, token->body);
    if (token->kind != TOKEN_ROOT && token->kind != TOKEN_CHILD)
        return NULL;
    msprint_error *error = read_node(parser, token);
    return parser->has_table ? error : defer(parser, &parser->conflict, error);
}

static msprint_error *read_tokens(struct parser *parser)
{
    const struct token *token = &parser->lexer.token;
    do {
        TRY(lexer_next(&parser->lexer));
        /* Prose may repeat the count, but only a second report has a list after it. */
        if (token->kind == TOKEN_LIST && parser->has_table)
            return error_create(ERROR_DAMAGED,
                                "a second report lists its snapshots here; split the file above "
                                "that report's 'Command:' line to read it");
        TRY(read_token(parser, token));
        if (parser->has_table || parser->tree.count)
            parser->lexer.pasted.lines->search_mib = 0;
    } while (token->kind != TOKEN_END);
    return NULL;
}

static bool is_fragment(const struct parser *parser)
{
    return may_be_fragment(parser) && parser->tree_count == 1;
}

/* Records what the paste lacks, and appends "; CLAUSE" for each. */
static void describe_limits(struct parser *parser, struct buffer *out)
{
    const struct preamble *preamble = &parser->preamble;
    struct printed_tree *tree = &parser->tree;
    msprint_profile *profile = parser->collector->profile;
    profile->provenance.caveats |= preamble->arguments.caveats;
    /* What was not read may be more of the run, or another. */
    profile->provenance.caveats |= parser->lexer.raw_line ? CAVEAT_MAY_BE_CUT : 0;
    profile->provenance.omits_trees = preamble->arguments.omits_trees;
    profile->lists_by_number = preamble->arguments.caveats & CAVEAT_WINDOW;
    if (is_fragment(parser) && collector_count(parser->collector)) {
        profile->provenance.caveats |= CAVEAT_FRAGMENT;
        buffer_format(out, "; this is one tree of a report, without %s",
                      parser->lacks_row ? "its row" : "the rest of its table");
        uint64_t bytes = profile->snapshots->heap;
        double total = (tree->least_total + tree->most_total) / 2;
        if (parser->lacks_row)
            buffer_format(out,
                          ": its number, time, overhead and stacks are shown as 0, and shares are "
                          "of its %s bytes, which were about %.0f%% of the snapshot",
                          number_grouped(bytes).string,
                          total > 0 ? 100 * (double)bytes / total : 0);
    } else if (!preamble->has_header && !parser->missing) {
        buffer_format(out, "; the report has lost its 'Command:' line and what Massif was asked");
    }
    if ((parser->missing || is_fragment(parser)) && preamble->has_mark && !parser->has_marked_tree)
        buffer_format(out, "; the tree of the peak, snapshot %" PRIu64 ", is not here",
                      preamble->mark);
    if (parser->lexer.raw_line)
        buffer_format(out, "; the lines of massif.out around line %" PRIu64 " were not read",
                      parser->lexer.raw_line);
    if (preamble->arguments.omits_trees)
        buffer_format(out, "; the report was printed with --trees, so the other trees are lost");
    if (preamble->list_is_cut && is_counted(parser))
        buffer_format(out, "; the list of detailed snapshots is not whole, so a missing tree or "
                           "mark of the peak would go unnoticed");
    if (parser->quote_line)
        buffer_format(out, "; passed over part of another tree in line %" PRIu64,
                      parser->quote_line);
    if (parser->note_line && !parser->missing)
        printed_warn(tree, "passed over other text inside the report in line", parser->note_line,
                     "it may stand for callers, or be the end of a wrapped name");
    if (tree->clipped_line)
        printed_warn(tree, "the text is cut at a fixed width, as in line", tree->clipped_line,
                     "names are clipped, so one function may show as several, or several as one");
    profile->provenance.alters_stacks =
        preamble->arguments.alters_stacks || tree->warnings.length || parser->note_line;
    buffer_append_text(out, buffer_text(&tree->warnings));
    out->failed |= tree->warnings.failed;
}

static msprint_error *read_report(struct parser *parser, struct buffer *warning)
{
    struct collector *collector = parser->collector;
    msprint_error *stop = defer(parser, &parser->conflict, read_tokens(parser));
    if (stop && stop->kind != ERROR_CORRUPT)
        return stop;
    TRY(error_first(end_snapshot(parser), stop));
    bool is_broken = parser->missing || parser->conflict;
    if (!parser->has_table && (is_broken ? parser->refusal.loss != NULL : !parser->tree_count))
        return refusal_error(&parser->refusal);
    if (!is_fragment(parser)) {
        msprint_error *lack =
            preamble_check_table(&parser->preamble, parser->has_table, parser->row_count);
        TRY(defer(parser, &parser->missing, error_at_line(lack, parser->row_line)));
    }
    const msprint_error *damage = parser->conflict ? parser->conflict : parser->missing;
    if (damage && !parser->conflict && parser->tree_count && collector->accepts_excerpt) {
        buffer_format(warning, ":%" PRIu64 ": %s", damage->line, damage->cause);
        collector->profile->provenance.caveats |= is_fragment(parser) ? 0 : CAVEAT_EXCERPT;
        damage = NULL;
    }
    collector->reads_past_damage = damage != NULL;
    return damage ? error_copy(damage) : NULL;
}

msprint_error *pasted_report_parse(struct lines *lines, struct collector *collector)
{
    struct parser parser = {.lexer.pasted.lines = lines,
                            .collector = collector,
                            .preamble.header = &collector->profile->header,
                            .tree.least_percent = 100};
    struct buffer warning = {0};
    lines->search_mib = MIB_ABOVE_REPORT;
    msprint_error *error = read_report(&parser, &warning);
    describe_limits(&parser, &warning);
    error = error_first(buffer_check(&warning), error);
    /* The warning starts with ":LINE: " or with "; ". */
    if (warning.length && !warning.failed)
        error = error_first(warnings_add(&collector->profile->warnings, "", "%s:%s",
                                         profile_name(collector->profile), warning.data + 1),
                            error);
    buffer_deinit(&warning);
    pasted_deinit(&parser.lexer.pasted);
    preamble_deinit(&parser.preamble);
    printed_deinit(&parser.tree);
    error_destroy(parser.refusal.instead);
    error_destroy(parser.missing);
    error_destroy(parser.conflict);
    return syntax_locate(error, lines);
}
