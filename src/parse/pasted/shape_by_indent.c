/*
 * The width of its indent gives a node's depth. The bars in it are redundant: each means that a
 * later sibling follows, and a leaf's closing line repeats them. So bars that contradict the lines
 * above show that lines are missing.
 */
#include "parse/pasted/shape.h"

#include "base/number.h"

/* Each level adds "| " or two spaces to an indent. */
enum { LEVEL = 2 };

static size_t depth_of(const struct printed_tree *tree, const struct printed_node *node)
{
    return node == tree->nodes ? 0 : node->indent.length / LEVEL + 1;
}

/* Sets has_bar from the node's own indent, whose trailing spaces may be gone. */
static bool read_own_indent(struct printed_tree *tree, struct printed_node *node,
                            struct text indent)
{
    struct text inherited = printed_text(tree, node->indent);
    struct text marks = text_trim_end(indent);
    node->has_bar = node != tree->nodes && !node->is_report_lump &&
                    marks.length == inherited.length + 1 && text_ends(marks, TEXT("|"));
    return node->has_bar ? text_starts(marks, inherited)
                         : text_equals(marks, text_trim_end(inherited));
}

/* A leaf and a lump are followed by one line of indent, which is lost only if it is blank. */
static bool close_leaf(struct printed_tree *tree, struct printed_node *leaf, size_t next_bars)
{
    struct text closing = printed_text(tree, leaf->closing);
    size_t full_length = leaf->is_report_lump ? leaf->indent.length : LEVEL * depth_of(tree, leaf);
    return read_own_indent(tree, leaf, closing) &&
           leaf->gap_bars == leaf->own_bars + leaf->has_bar + next_bars &&
           (closing.length <= full_length || (leaf->is_report_lump && !text_trim(closing).length));
}

/* Climbs from a leaf to this depth. NULL if a node on the way has a bar, so needs a sibling. */
static struct printed_node *climb(struct printed_tree *tree, struct printed_node *node,
                                  size_t depth)
{
    for (; depth_of(tree, node) > depth; node = &tree->nodes[node->parent])
        if (node->has_bar)
            return NULL;
    return node;
}

static bool place(struct printed_tree *tree, size_t index)
{
    struct printed_node *node = &tree->nodes[index];
    struct printed_node *previous = node - 1;
    struct text indent = printed_text(tree, node->indent);
    size_t depth = depth_of(tree, node);
    if (!node->starts_line || node->indent_is_unknown || indent.length % LEVEL ||
        depth > depth_of(tree, previous) + 1)
        return false;
    if (depth > depth_of(tree, previous)) {
        node->parent = index - 1;
        return !previous->is_report_lump && previous->gap_bars == node->own_bars &&
               read_own_indent(tree, previous, indent);
    }
    const struct printed_node *sibling =
        close_leaf(tree, previous, node->own_bars) ? climb(tree, previous, depth) : NULL;
    if (!sibling || sibling->is_report_lump || !(sibling->has_bar || node->is_report_lump))
        return false;
    node->parent = sibling->parent;
    return text_equals(indent, printed_text(tree, sibling->indent));
}

size_t shape_by_indent(struct printed_tree *tree)
{
    for (size_t i = 1; i < tree->count; i++)
        if (!place(tree, i))
            return i;
    struct printed_node *last = printed_last(tree);
    return close_leaf(tree, last, 0) && climb(tree, last, 0) ? 0 : tree->count;
}

static bool is_at_margin(const struct printed_node *node)
{
    return node->starts_line && !node->indent_is_unknown && !node->indent.length;
}

static uint64_t room_in(const struct printed_node *node)
{
    return node->bytes - node->child_bytes;
}

/*
 * Places a node below the nearest one above that can hold it. A gap may also hide the end of that
 * branch and the start of another, so the sizes must rule that out. The root has root_room bytes
 * that none of its children shows.
 */
static bool place_past_gap(struct printed_tree *tree, struct printed_node *node, bool follows_gap,
                           uint64_t root_room)
{
    struct printed_node *nodes = tree->nodes;
    struct text indent = printed_text(tree, node->indent);
    struct printed_node *parent = node - 1;
    size_t depth = depth_of(tree, node);
    bool is_explained = tree->lacks_spacers; /* the bars disagree, yet no more lines need be lost */
    follows_gap |= depth > depth_of(tree, parent) + 1;
    for (; parent != nodes; parent = &nodes[parent->parent]) {
        if (depth_of(tree, parent) < depth && room_in(parent) >= node->bytes &&
            !printed_is_sure_leaf(parent) &&
            text_starts(indent, printed_text(tree, parent->indent)))
            break;
        is_explained |= parent->skips;
        follows_gap |= depth_of(tree, parent) < depth;
    }
    node->parent = (size_t)(parent - nodes);
    if (parent == nodes || !node->starts_line || node->indent_is_unknown || indent.length % LEVEL)
        return false;
    if ((is_explained && !follows_gap) || node->bytes == parent->bytes)
        return true;
    for (size_t at = parent->parent; at; at = nodes[at].parent)
        if (room_in(&nodes[at]) >= node->bytes)
            return false;
    return root_room < node->bytes;
}

/*
 * After a gap, we resume where place_past_gap can, or at a child of the root. If leading spaces may
 * be lost, the callers of the root's last child look like such children too, and only a bar proves
 * that another child follows. A text with no bars at all is taken as a list of the root's children,
 * as grep leaves it, unless they sum to more than the root.
 */
void shape_keep_certain_nodes(struct printed_tree *tree, bool keeps_leading_spaces)
{
    struct printed_node *nodes = tree->nodes;
    bool has_bars = false;
    bool trusts_widths = keeps_leading_spaces;
    uint64_t root_room = nodes->bytes;
    for (size_t i = 0; i < tree->count; i++) {
        has_bars |= nodes[i].gap_bars > 0;
        trusts_widths |= text_contains(printed_text(tree, nodes[i].indent), TEXT("|  "));
        if (i && is_at_margin(&nodes[i]) && (keeps_leading_spaces || nodes[i].gap_bars))
            root_room -= number_min(root_room, nodes[i].bytes);
        nodes[i].child_bytes = 0;
    }
    size_t kept = 1;
    size_t kept_before_gap = SIZE_MAX;
    bool is_broken = false;
    bool is_promised = true; /* a bar shows that the root has another child */
    for (size_t i = 1; i < tree->count; i++) {
        struct printed_node *node = &nodes[kept];
        if (kept < i)
            *node = nodes[i];
        bool follows_gap = is_broken || node->follows_text;
        if (follows_gap || !place(tree, kept) || node->bytes > room_in(&nodes[node->parent])) {
            node[-1].is_open = is_broken = true;
            if (node->follows_text && kept < kept_before_gap)
                kept_before_gap = kept;
            node->parent = 0;
            if (!is_at_margin(node)) {
                if (!trusts_widths || !place_past_gap(tree, node, follows_gap, root_room))
                    continue;
            } else if (!(is_promised && (node->gap_bars || !follows_gap)) &&
                       !keeps_leading_spaces && has_bars) {
                /* Leading spaces may be lost, and the last child may have begun in a gap. */
                kept = is_promised || kept < kept_before_gap ? kept : kept_before_gap;
                break;
            } else if (node->bytes > room_in(nodes)) {
                kept = 1;
                break;
            }
        }
        node->skips = depth_of(tree, node) > depth_of(tree, &nodes[node->parent]) + 1;
        is_broken = false;
        is_promised = is_at_margin(node) ? node->gap_bars > 0 : is_promised;
        nodes[node->parent].child_bytes += node->bytes;
        kept++;
    }
    tree->count = kept;
}
