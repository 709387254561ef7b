/*
 * We first try to get the shape from the indentation. If that contradicts itself, then either
 * pasting changed the white space or lines are missing. Pasting loses leading spaces first, so if
 * any line still has them, we conclude that lines are missing. Otherwise we search for a shape that
 * fits the sizes, which also serves if the spacer lines are gone. If that fails too, we mark the
 * tree as cut, and keep only the nodes whose place is certain.
 */
#include "parse/pasted/shape.h"

#include <inttypes.h>

#define CUT_SHORT "the tree is cut short after this node"

enum last_chain { CHAIN_WHOLE, CHAIN_UNCERTAIN, CHAIN_CUT };

/*
 * A cut in a tree's last chain of callers leaves every sum and indent right. Only the blank line
 * after the leaf shows it, and pasting may drop that: everywhere, or just at the end.
 */
static enum last_chain check_last_chain(const struct printed_tree *tree,
                                        const struct tree_ending *ending, bool label_is_cut)
{
    const struct printed_node *last = printed_last(tree);
    uint64_t lines_after = ending->last_line - last->line;
    /* Spaces with no line feed after them may be the start of another node's line. */
    bool ends_text = lines_after <= ending->lacks_final_feed;
    if (label_is_cut && (last->is_lump || ending->is_fragment || ending->keeps_blank_lines))
        return CHAIN_CUT;
    /* Massif never leaves a root with bytes childless. */
    bool is_bare_root = tree->count == 1 && last->bytes && ending->is_last_snapshot;
    bool is_closed = last->is_report_lump || (last->has_closing && !ends_text);
    if (is_bare_root && (ending->is_fragment || !is_closed))
        return CHAIN_CUT;

    if (ending->is_fragment)
        return printed_is_sure_leaf(last) || ending->table_goes_on ||
                       label_is_outermost(printed_text(tree, last->label))
                   ? CHAIN_WHOLE
                   : CHAIN_UNCERTAIN;
    if (is_closed)
        return CHAIN_WHOLE;
    if (!ending->is_last_snapshot)
        return ending->table_goes_on || !(ending->keeps_blank_lines || ends_text) ? CHAIN_WHOLE
                                                                                  : CHAIN_CUT;
    if (!ending->keeps_blank_lines)
        return label_is_cut ? CHAIN_UNCERTAIN : CHAIN_WHOLE;
    bool may_be_trimmed =
        ending->lacks_final_feed && (!lines_after || last->closing.length > last->indent.length);
    return !ends_text || may_be_trimmed ? CHAIN_UNCERTAIN : CHAIN_CUT;
}

/* What a tree's lines say of how they were pasted. */
struct traits {
    bool keeps_leading_spaces;
    bool is_interrupted;
    uint64_t unknown_indent_line;
};

static struct traits traits_of(struct printed_tree *tree)
{
    struct traits traits = {0};
    tree->lacks_spacers = true;
    for (size_t i = tree->count; i--;) {
        const struct printed_node *node = &tree->nodes[i];
        traits.keeps_leading_spaces |=
            !node->indent_is_unknown &&
            (text_starts(printed_text(tree, node->indent), TEXT("  ")) ||
             (!node->is_lump && text_starts(printed_text(tree, node->closing), TEXT("  "))));
        tree->lacks_spacers &= node->starts_line && (!i || node[-1].gap_bars == node->own_bars) &&
                               node->closing.length <= node->indent.length + (i ? 2 : 0);
        traits.is_interrupted |= node->follows_text;
        traits.unknown_indent_line =
            node->indent_is_unknown ? node->line : traits.unknown_indent_line;
    }
    return traits;
}

static msprint_error *damage_at(uint64_t line, const char *cause)
{
    return error_at_line(error_create(ERROR_DAMAGED, "%s", cause), line);
}

/*
 * A few real profiles have callers that sum to less than their callee, so that alone only draws a
 * warning. At a root it is an error, except for the single lump that heaptrack writes.
 */
static msprint_error *check_sums(struct printed_tree *tree, bool is_interrupted, uint64_t snapshot)
{
    for (size_t i = 0; i < tree->count; i++) {
        const struct printed_node *node = &tree->nodes[i];
        if (tree->lacks_size && node->child_bytes > node->bytes)
            return damage_at(node->line, "the nodes below this line sum to too much for one tree");
        if ((!i && tree->lacks_size) || !node->last_child || node->child_bytes >= node->bytes)
            continue;
        if (is_interrupted || (i == 0 && (tree->count > 2 || !node[1].is_lump)))
            return error_at_line(error_create(ERROR_DAMAGED,
                                              "this node's children sum to only %" PRIu64
                                              " bytes: part of the tree is missing",
                                              node->child_bytes),
                                 node->line);
        printed_warn(tree, "children sum to less than their parent in snapshot", snapshot,
                     "lines of the report may be missing");
    }
    return NULL;
}

/* The mismatch is what shape_by_indent() gave. */
static msprint_error *describe_damage(const struct printed_tree *tree, const struct traits *traits,
                                      size_t mismatch, enum shape fit)
{
    const struct printed_node *last = printed_last(tree);
    if (!mismatch || mismatch == tree->count)
        return damage_at(last->line, CUT_SHORT);
    const struct printed_node *node = &tree->nodes[mismatch];
    if (tree->clipped_line && tree->clipped_line != last->line)
        return error_append(damage_at(node->line, "the text is clipped or wrapped at column "),
                            "%zu, so the deepest lines above this one have lost their figures: "
                            "copy it from a file, not from a terminal",
                            tree->widest);
    if (traits->unknown_indent_line)
        return damage_at(traits->unknown_indent_line,
                         "a tab, a note or a changed margin hides the indentation here, and no "
                         "whole tree fits the sizes: take out notes, and run 'expand' on tabs");
    if (fit == SHAPE_GAVE_UP)
        return damage_at(tree->nodes[0].line,
                         "this tree has lost its indentation, and the search for a shape that fits "
                         "its sizes reached its limit: copy it again with its spaces");
    if (mismatch == 1 && node->line == tree->nodes[0].line && node->own_bars)
        return damage_at(node->line, "the text starts deep inside a tree, so the functions that "
                                     "allocated are missing: copy it from its first line");
    if (node->follows_text)
        return damage_at(node->line, "lines are left out above this one");
    if (traits->keeps_leading_spaces)
        return damage_at(node->line, "this node's indentation does not follow from the lines "
                                     "above: part of the tree is missing");
    return damage_at(node->line, "this node's indentation is lost or lines above it are missing, "
                                 "and no whole tree fits the sizes and bars: copy all of the tree "
                                 "again, with its spaces");
}

static msprint_error *salvage_tree(struct printed_tree *tree, const struct traits *traits,
                                   bool may_be_flattened, enum shape *fit)
{
    tree->is_cut = true;
    *fit = SHAPE_NO_TREE;
    if (may_be_flattened && !traits->is_interrupted)
        TRY(shape_by_sums(tree, false, fit));
    const struct printed_node *last = printed_last(tree);
    if (*fit != SHAPE_ONE_TREE)
        shape_keep_certain_nodes(tree, traits->keeps_leading_spaces);
    else if (last->parent && !last->gap_bars && !last[-1].gap_bars && last->bytes < last[-1].bytes)
        tree->count--; /* without a bar, it could be a caller or a sibling */
    printed_last(tree)->is_open = true;
    if (tree->count == 1)
        tree->count = 0;
    return printed_link(tree);
}

msprint_error *shape_tree(struct printed_tree *tree, const struct tree_ending *ending,
                          uint64_t snapshot)
{
    const struct printed_node *last = printed_last(tree);
    struct text label = printed_text(tree, last->label);
    bool ends_in_line = ending->lacks_final_feed && ending->last_line == last->line;
    enum last_chain chain = check_last_chain(tree, ending, ends_in_line && !label_is_whole(label));
    struct traits traits = traits_of(tree);
    size_t mismatch = shape_by_indent(tree);
    bool may_be_flattened =
        mismatch && (!traits.keeps_leading_spaces || traits.unknown_indent_line);
    enum shape fit = mismatch ? SHAPE_NO_TREE : SHAPE_ONE_TREE;
    /* With neither root nor leading spaces, a list of siblings would always fit. */
    tree->lacks_spacers &= mismatch && !(may_be_flattened && tree->lacks_size);
    if (may_be_flattened || tree->lacks_spacers)
        TRY(shape_by_sums(tree, !may_be_flattened, &fit));
    /* With no root to sum to and no line breaks, a cut tree can pass for another whole one. */
    if (fit == SHAPE_ONE_TREE && tree->lacks_size && !last->starts_line)
        fit = SHAPE_ONE_SO_FAR;
    msprint_error *damage;
    if (fit < SHAPE_ONE_TREE || chain == CHAIN_CUT) {
        damage = describe_damage(tree, &traits, fit < SHAPE_ONE_TREE ? mismatch : 0, fit);
    } else {
        TRY(printed_link(tree));
        damage = check_sums(tree, traits.is_interrupted, snapshot);
    }
    if (!damage) {
        if (fit != SHAPE_ONE_TREE)
            printed_warn(tree,
                         fit == SHAPE_SEVERAL ? "more than one tree fits in snapshot"
                                              : "more than one tree may fit in snapshot",
                         snapshot,
                         "with no indentation, callers may be misplaced, and in later trees too");
        for (const struct printed_node *node = tree->nodes; node <= last; node++)
            if (node == last ? chain == CHAIN_UNCERTAIN
                             : tree->lacks_spacers && !node->last_child && !node->is_lump &&
                                   !label_is_outermost(printed_text(tree, node->label)))
                printed_warn(tree, "no whole blank line closes the branch after line", node->line,
                             "its outermost callers may be cut off");
        return NULL;
    }
    /* Even "???" may have had its object after it. */
    bool label_is_cut = ends_in_line ? !label_is_whole(label) || text_ends(label, TEXT("?"))
                                     : label_breaks_off(label);
    msprint_error *failure = label_is_cut ? printed_lose_last_label(tree) : NULL;
    failure = failure ? failure : salvage_tree(tree, &traits, may_be_flattened, &fit);
    if (!failure && fit == SHAPE_ONE_TREE) {
        error_destroy(damage);
        damage = damage_at(last->line, CUT_SHORT);
    }
    return error_first(failure, damage);
}
