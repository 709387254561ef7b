#include "parse/pasted/printed_tree.h"

#include "base/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* A printed threshold has two decimals, so it is off by half of the last, and a double's error. */
#define HUNDREDTHS 100.0
#define ROUNDING 0.00501

void printed_deinit(struct printed_tree *tree)
{
    free(tree->nodes);
    buffer_deinit(&tree->text);
    buffer_deinit(&tree->warnings);
}

void printed_warn(struct printed_tree *tree, const char *before, uint64_t place, const char *after)
{
    if (!text_contains(buffer_text(&tree->warnings), text_of(before)))
        buffer_format(&tree->warnings, "; %s %" PRIu64 ": %s", before, place, after);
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

/* Recognizes a lump by its first words, so that a clipped one can be completed. */
static msprint_error *keep_label(struct printed_tree *tree, struct printed_node *node,
                                 struct text label)
{
    struct text rest = label;
    uint64_t places = 0;
    uint64_t threshold;
    node->label = keep(tree, label);
    if (!tree->count || !text_take(&rest, TEXT(" in ")) || number_take(&rest, &places) != NUMBER_OK)
        return NULL;
    bool has_plus = text_take(&rest, TEXT("+"));
    node->is_lump = text_starts(TEXT(" place"), text_upto(rest, strlen(" place")));
    node->is_report_lump = node->is_lump && has_plus && places;
    if (node->is_lump && !text_contains(rest, TEXT("threshold")) &&
        !text_equals(label, LABEL_OF_CUT)) {
        buffer_truncate(&tree->text, node->label.start + label.length - rest.length);
        buffer_append_text(&tree->text, TEXT(" places, all below the threshold"));
        node->label.length = tree->text.length - node->label.start;
    }
    if (!node->is_report_lump || !pasted_seek(&rest, TEXT("threshold (")) ||
        number_take_real(&rest, PERCENT_DECIMALS, &threshold) != NUMBER_OK ||
        threshold > HUNDRED_PERCENT || !text_starts(rest, TEXT("%")))
        return NULL;
    if (tree->has_lump_threshold && threshold != tree->lump_threshold)
        return error_create(ERROR_DAMAGED, "this threshold differs from the one in earlier lines: "
                                           "they are parts of two reports");
    tree->has_lump_threshold = true;
    tree->lump_threshold = threshold;
    return NULL;
}

/* Each percentage bounds the snapshot's total. A conflict reveals a foreign or edited node. */
static msprint_error *narrow_total(struct printed_tree *tree, const struct token *token,
                                   const struct snapshot *row, bool is_report_lump)
{
    double scaled = HUNDRED_PERCENT * (double)token->bytes;
    double least = scaled / ((double)token->percent + 1);
    double most = token->percent > 1 ? scaled / ((double)token->percent - 1) : INFINITY;
    tree->least_total = least > tree->least_total ? least : tree->least_total;
    tree->most_total = most < tree->most_total ? most : tree->most_total;
    if (tree->least_total <= tree->most_total && most > 0 &&
        (token->bytes <= (row ? snapshot_total(row) : tree->nodes[0].bytes) || is_report_lump))
        return NULL;
    return error_create(ERROR_DAMAGED,
                        "%" PRIu64 " bytes are not that percentage of the total that the lines "
                        "above show: a row is missing, or a figure was changed",
                        token->bytes);
}

static void start_tree(struct printed_tree *tree, const struct token *token, struct text indent,
                       const struct snapshot *row)
{
    bool has_root = token->kind == TOKEN_ROOT;
    /* Without a root, a bar shows that the text starts deep in the tree. */
    struct text margin = has_root ? indent : text_before(indent, '|');
    tree->margin_length = margin.length;
    tree->margin_bars = count_bars(margin, 0);
    tree->least_total = row ? (double)snapshot_total(row) : 0;
    tree->most_total = row ? tree->least_total : INFINITY;
    tree->lacks_size = !row && !has_root;
    tree->nodes[0] = (struct printed_node){
        .bytes = token->bytes, .line = token->line, .starts_line = token->starts_line};
    if (has_root)
        return;
    printed_warn(tree, "the root line is missing above line", token->line,
                 "the least indented functions are taken to call the allocator");
    tree->nodes[tree->count++].label = keep(tree, TEXT(" (allocation functions)"));
    tree->nodes[0].bytes = row ? row->heap : UINT64_MAX;
}

/* Text was clipped or wrapped if its widest lines break off. */
static void note_width(struct printed_tree *tree, const struct token *token, struct text label)
{
    enum { NARROWEST_TERMINAL = 60 };
    if (token->width > tree->widest) {
        tree->widest = token->width;
        tree->clipped_line = 0;
    }
    if (!tree->clipped_line && token->width == tree->widest && token->width >= NARROWEST_TERMINAL &&
        token->followed_by == TOKEN_END && label_breaks_off(label))
        tree->clipped_line = token->line;
}

/* Whether the indent's width is unknown, as when a closing line may have wrapped into this one. */
static bool hides_indent(const struct printed_tree *tree, const struct token *token,
                         struct text indent)
{
    bool may_be_wrapped = tree->count && printed_last(tree)->has_closing && tree->clipped_line &&
                          token->previous_width == tree->widest;
    return may_be_wrapped || token->follows_note || indent.length < tree->margin_length ||
           text_contains(text_from(indent, tree->margin_length), TEXT("\t"));
}

msprint_error *printed_add_node(struct printed_tree *tree, const struct token *token,
                                const struct snapshot *row)
{
    if (!ARRAY_RESERVE(tree->nodes, tree->capacity, tree->count + 2))
        return error_no_memory();
    struct text indent = token->starts_line ? lexer_trailing_indent(token->before) : TEXT("");
    if (!tree->count)
        start_tree(tree, token, indent, row);
    bool has_note;
    struct text label = label_of(token, &has_note);
    struct printed_node node = {
        .bytes = token->bytes,
        .line = token->line,
        .indent = keep(tree, text_from(indent, tree->margin_length)),
        .own_bars = count_bars(token->follows_note ? token->before : indent, tree->margin_bars),
        .starts_line = token->starts_line,
        .indent_is_unknown = token->starts_line && hides_indent(tree, token, indent),
    };
    note_width(tree, token, label);
    if (has_note)
        printed_warn(tree, "passed over a note in line", token->line, "it may stand for callers");
    TRY(keep_label(tree, &node, label));
    TRY(narrow_total(tree, token, row, node.is_report_lump));
    if (tree->lacks_size)
        tree->nodes[0].bytes = number_round(tree->most_total);
    if (token->followed_by == TOKEN_CHILD || token->followed_by == TOKEN_TITLES) {
        struct text gap =
            text_from(token->body, (size_t)(label.data - token->body.data) + label.length);
        node.gap_bars = count_bars(gap, 0);
        node.gap_width = gap.length;
    }
    if (tree->count)
        printed_last(tree)->gap_bars += node.own_bars;
    tree->nodes[tree->count++] = node;
    return buffer_check(&tree->text);
}

msprint_error *printed_add_indent(struct printed_tree *tree, struct text line)
{
    struct printed_node *node = printed_last(tree);
    struct text indent = lexer_trailing_indent(line);
    size_t bars = count_bars(indent, tree->margin_bars);
    indent = text_from(indent, tree->margin_length);
    /* Empty lines may have been added, so one with bars is preferred. */
    if (!node->gap_bars && (bars || indent.length > node->closing.length))
        node->closing = keep(tree, indent);
    node->gap_bars += bars;
    node->has_closing = true;
    node->indent_is_unknown |= text_contains(indent, TEXT("\t"));
    return buffer_check(&tree->text);
}

msprint_error *printed_lose_last_label(struct printed_tree *tree)
{
    struct printed_node *node = printed_last(tree);
    if (tree->count > 1 && !node->is_lump)
        node->label = keep(tree, LABEL_OF_CUT);
    node->is_lump = tree->count > 1;
    return buffer_check(&tree->text);
}

msprint_error *printed_link(struct printed_tree *tree)
{
    for (size_t i = 0; i < tree->count; i++) {
        struct printed_node *node = &tree->nodes[i];
        struct printed_node *parent = &tree->nodes[node->parent];
        node->child_bytes = node->last_child = node->early_lump = 0;
        if (!i)
            continue;
        node->depth = parent->depth + 1 + node->skips;
        /* A lump of lost bytes may go one deeper. */
        if (node->depth + node->is_open > LIMIT_DEPTH)
            return error_at_line(collector_too_deep(), node->line);
        parent->child_bytes = number_add_saturating(parent->child_bytes, node->bytes);
        /* A lump is printed last, but if the child above it has no bar, that one was the last. */
        if (node->is_report_lump && parent->last_child && !tree->is_cut &&
            !tree->nodes[parent->last_child].has_bar)
            parent->early_lump = i;
        else
            parent->last_child = i;
    }
    return NULL;
}

/* The lumps show the threshold rounded; the arguments, if they agree, have it exactly. */
msprint_error *printed_deduce_threshold(struct printed_tree *tree, double typed, double *threshold)
{
    for (size_t i = 1; i < tree->count; i++) {
        double total = tree->least_total;
        double percent = total > 0 ? 100 * (double)tree->nodes[i].bytes / total : 0;
        if (!tree->nodes[i].is_report_lump && percent < tree->least_percent)
            tree->least_percent = percent;
        /* Lumps may be printed at once, so a later tree must not change their threshold. */
        tree->threshold_is_lost |=
            (tree->nodes[i].is_report_lump || tree->is_cut) && !tree->has_lump_threshold;
    }
    if (!tree->has_lump_threshold && !tree->threshold_is_lost)
        return NULL;
    double shown = tree->threshold_is_lost ? typed : (double)tree->lump_threshold / HUNDREDTHS;
    if (tree->least_percent < shown - ROUNDING)
        return error_create(ERROR_DAMAGED,
                            "the report shows nodes below the threshold that its own lumps name");
    double exact = typed > shown - ROUNDING && typed < shown + ROUNDING ? typed : shown;
    *threshold = tree->least_percent < exact ? tree->least_percent : exact;
    return NULL;
}

static uint64_t lost_bytes(const struct printed_tree *tree, const struct printed_node *node)
{
    bool is_open = node->is_open && !printed_is_sure_leaf(node) &&
                   !label_is_outermost(printed_text(tree, node->label));
    bool may_lack = tree->is_cut && (node->last_child || is_open);
    return may_lack ? node->bytes - number_min(node->bytes, node->child_bytes) : 0;
}

static msprint_error *yield(struct collector *collector, uint64_t bytes, struct text label,
                            size_t depth, int flags)
{
    struct node_record record = {bytes, label.data, (uint32_t)label.length, (uint16_t)depth,
                                 (uint8_t)flags};
    return collector_nodes(collector, &record, 1);
}

static msprint_error *yield_node(const struct printed_tree *tree, size_t index,
                                 struct collector *collector)
{
    const struct printed_node *node = &tree->nodes[index];
    const struct printed_node *parent = &tree->nodes[node->parent];
    bool is_last = !index || (parent->last_child == index && !lost_bytes(tree, parent));
    if (node->skips)
        TRY(yield(collector, node->bytes, TEXT(LABEL_OF_GAP), node->depth - 1,
                  is_last * NODE_LAST));
    return yield(collector, node->bytes, printed_text(tree, node->label), node->depth,
                 (node->last_child || lost_bytes(tree, node) ? 0 : NODE_LEAF) |
                     (is_last || node->skips ? NODE_LAST : 0) |
                     (node->is_report_lump ? NODE_REPORT_LUMP : 0));
}

msprint_error *printed_yield(const struct printed_tree *tree, struct collector *collector)
{
    for (size_t i = 0; i < tree->count; i++) {
        const struct printed_node *node = &tree->nodes[i];
        if (!i || tree->nodes[node->parent].early_lump != i)
            TRY(yield_node(tree, i, collector));
        if (node->early_lump)
            TRY(yield_node(tree, node->early_lump, collector));
        /* The subtrees that end here, from the innermost out. */
        const struct printed_node *open = i + 1 < tree->count ? tree->nodes + node[1].parent : NULL;
        for (; node != open; node = node == tree->nodes ? open : &tree->nodes[node->parent])
            if (lost_bytes(tree, node))
                TRY(yield(collector, lost_bytes(tree, node), LABEL_OF_CUT, node->depth + 1,
                          NODE_LEAF | NODE_LAST));
    }
    return NULL;
}
