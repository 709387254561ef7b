#include "parse/pasted/nodes.h"

#include "base/number.h"
#include "parse/syntax.h"

#include <inttypes.h>
#include <stdlib.h>

enum { THRESHOLD_SCALE = 2, WHOLE_SHARE = 10000 };

void printed_deinit(struct printed_tree *tree)
{
    free(tree->nodes);
    buffer_deinit(&tree->text);
}

void printed_clear(struct printed_tree *tree)
{
    tree->count = 0;
    buffer_truncate(&tree->text, 0);
}

static struct piece keep(struct printed_tree *tree, struct text text)
{
    struct piece piece = {tree->text.length, text.length};
    buffer_append_text(&tree->text, text);
    return piece;
}

static size_t count_bars(struct text text, size_t less)
{
    size_t bars = 0;
    for (size_t i = 0; i < text.length; i++)
        bars += text.data[i] == '|';
    return bars > less ? bars - less : 0;
}

/* What is in the parentheses that end a label: "in /object", "file:12" or "01.00%". */
static bool is_label_ending(struct text inside)
{
    if (text_starts(inside, TEXT("in ")) || text_starts(inside, TEXT("within ")) ||
        text_ends(inside, TEXT("%")))
        return true;
    size_t length = inside.length;
    while (length && byte_is_digit(inside.data[length - 1]))
        length--;
    return length < inside.length && text_ends(text_upto(inside, length), TEXT(":"));
}

/* Where line breaks are lost, only its form tells the last label from the text after the report. */
static struct text without_following_text(struct text body)
{
    size_t open = body.length;
    for (size_t at = 0; at < body.length; at++) {
        struct text label = text_upto(body, at);
        if (body.data[at] == '(')
            open = at;
        if (body.data[at] != ' ')
            continue;
        if (text_ends(label, TEXT(", etc.")) ||
            (text_ends(label, TEXT(": ???")) && !text_starts(text_from(body, at), TEXT(" ("))) ||
            (open < at && text_ends(label, TEXT(")")) &&
             is_label_ending(text_from(text_upto(body, at - 1), open + 1))))
            return label;
    }
    return text_trim_end(body);
}

static struct text label_of(const struct token *token)
{
    if (token->followed_by == TOKEN_END && token->starts_line)
        return token->body;
    if (token->followed_by != TOKEN_CHILD && token->followed_by != TOKEN_TITLES)
        return without_following_text(token->body);
    struct text body = report_without_rule(token->body);
    struct text gap = report_trailing_stem(body);
    /* As in "operator|". */
    while (text_take(&gap, TEXT("|")))
        continue;
    return text_upto(body, body.length - gap.length);
}

static msprint_error *read_lump(struct printed_tree *tree, struct text label, bool *is_report_lump)
{
    struct text rest = label;
    uint64_t places;
    uint64_t threshold;
    *is_report_lump = text_take(&rest, TEXT(" in ")) && number_take(&rest, &places) == NUMBER_OK &&
                      text_take(&rest, TEXT("+"));
    if (!*is_report_lump)
        return NULL;
    if (!places || !text_starts(rest, TEXT(" places")) ||
        !pasted_seek(&rest, TEXT("threshold (")) ||
        number_take_real(&rest, THRESHOLD_SCALE, &threshold) != NUMBER_OK ||
        threshold > WHOLE_SHARE || !text_starts(rest, TEXT("%)")))
        return syntax_unexpected("'in K+ places, all below ms_print's threshold (T%)'",
                                 text_trim_start(label));
    if (tree->has_lump_threshold && threshold != tree->lump_threshold)
        return error_create(ERROR_DAMAGED, "this threshold differs from the one in earlier lines: "
                                           "they are parts of two reports");
    tree->has_lump_threshold = true;
    tree->lump_threshold = threshold;
    return NULL;
}

/* The percentage is redundant, so it shows up a tree that has lost its row, or a changed size. */
static msprint_error *check_size(const struct token *token, uint64_t total, bool is_report_lump)
{
    double share = total ? WHOLE_SHARE * (double)token->bytes / (double)total : 0;
    double excess = share - (double)token->share;
    if (excess < 1 && excess > -1 && (token->bytes <= total || is_report_lump))
        return NULL;
    return error_create(ERROR_DAMAGED,
                        "%" PRIu64 " bytes are not that percentage of %" PRIu64
                        ", the total in the row above: a row is missing, or a figure was changed",
                        token->bytes, total);
}

msprint_error *printed_add_node(struct printed_tree *tree, const struct token *token,
                                uint64_t total, uint64_t line)
{
    struct printed_node node = {
        .bytes = token->bytes, .line = line, .starts_line = token->starts_line};
    struct text label = label_of(token);
    struct text stem = token->starts_line ? report_trailing_stem(token->before) : TEXT("");
    if (tree->count) {
        TRY(read_lump(tree, label, &node.is_report_lump));
        node.own_bars = count_bars(stem, tree->margin_bars);
        printed_last(tree)->gap_bars += node.own_bars;
    } else {
        tree->margin_length = stem.length;
        tree->margin_bars = count_bars(stem, 0);
    }
    TRY(check_size(token, total, node.is_report_lump));
    if (token->followed_by == TOKEN_CHILD || token->followed_by == TOKEN_TITLES) {
        struct text gap = text_from(token->body, label.length);
        node.gap_bars = count_bars(gap, 0);
        node.gap_width = gap.length;
    }
    node.label = keep(tree, label);
    node.stem = keep(tree, text_from(stem, tree->margin_length));
    if (!ARRAY_RESERVE(tree->nodes, tree->capacity, tree->count + 1))
        return error_no_memory();
    tree->nodes[tree->count++] = node;
    return buffer_check(&tree->text);
}

msprint_error *printed_add_stem(struct printed_tree *tree, struct text line)
{
    struct printed_node *node = printed_last(tree);
    struct text stem = report_trailing_stem(line);
    size_t bars = count_bars(stem, tree->margin_bars);
    stem = text_from(stem, tree->margin_length);
    /* Empty lines may have been added, so one with bars is preferred. */
    if (!node->gap_bars && (bars || stem.length > node->closing.length))
        node->closing = keep(tree, stem);
    node->gap_bars += bars;
    node->has_closing = true;
    return buffer_check(&tree->text);
}

msprint_error *printed_link(struct printed_tree *tree)
{
    for (size_t i = 1; i < tree->count; i++) {
        struct printed_node *node = &tree->nodes[i];
        struct printed_node *parent = &tree->nodes[node->parent];
        node->depth = parent->depth + 1;
        if (node->depth > LIMIT_DEPTH)
            return error_at_line(collector_too_deep(), node->line);
        parent->child_bytes = number_add_saturating(parent->child_bytes, node->bytes);
        if (!node->is_report_lump || node->parent == i - 1)
            continue;
        /* A lump is printed last, but if the child above it has no bar, that one was the last. */
        size_t elder = i - 1;
        while (tree->nodes[elder].parent != node->parent)
            elder = tree->nodes[elder].parent;
        node->has_bar = !tree->nodes[elder].has_bar;
        parent->early_lump = node->has_bar ? i : 0;
    }
    return NULL;
}

static msprint_error *yield_node(const struct printed_tree *tree, size_t index,
                                 struct collector *collector)
{
    const struct printed_node *node = &tree->nodes[index];
    bool is_leaf = index + 1 == tree->count || node[1].parent != index;
    struct text label = printed_text(tree, node->label);
    struct node_record record = {
        node->bytes, label.data, (uint32_t)label.length, (uint16_t)node->depth,
        (uint8_t)((is_leaf ? NODE_LEAF : 0) | (node->has_bar ? 0 : NODE_LAST) |
                  (node->is_report_lump ? NODE_REPORT_LUMP : 0))};
    return collector_nodes(collector, &record, 1);
}

msprint_error *printed_yield(const struct printed_tree *tree, struct collector *collector)
{
    for (size_t i = 0; i < tree->count; i++) {
        const struct printed_node *node = &tree->nodes[i];
        if (node->is_report_lump && node->has_bar)
            continue;
        TRY(yield_node(tree, i, collector));
        if (node->early_lump)
            TRY(yield_node(tree, node->early_lump, collector));
    }
    return NULL;
}
