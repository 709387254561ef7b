#include "model/tree.h"

#include <stdlib.h>

void tree_deinit(struct tree *tree)
{
    if (!tree->is_borrowed)
        free(tree->nodes);
    *tree = (struct tree){0};
}

msprint_error *tree_make_writable(struct tree *tree)
{
    if (!tree->is_borrowed)
        return NULL;
    size_t size = tree->nodes->span * sizeof *tree->nodes;
    msprint_node *copy = malloc(size);
    if (!copy)
        return error_no_memory();
    tree->nodes = memcpy(copy, tree->nodes, size);
    tree->is_borrowed = false;
    return NULL;
}

uint64_t node_own_bytes(const msprint_node *node)
{
    uint64_t own = node->bytes;
    FOR_EACH_CHILD (child, node)
        own -= child->bytes < own ? child->bytes : own;
    return own;
}

/*
 * Backwards, so that each node finds its children's spans already known. Most nodes have one child,
 * whose subtree ends where theirs does, so what is known of the node after is carried along.
 */
bool nodes_link(msprint_node *nodes, size_t count)
{
    bool has_excess = false;
    size_t end = count; /* of the subtree of the node after */
    unsigned depth_at_end = 0;
    unsigned depth_after = 0;
    for (size_t at = count; at--;) {
        msprint_node *node = &nodes[at];
        unsigned depth = node->depth;
        uint8_t flags = node->flags & NODE_REPORT_LUMP;
        if (depth_after > depth) {
            has_excess |= node[1].bytes > node->bytes;
            for (uint64_t left = node->bytes - node[1].bytes; depth_at_end > depth;) {
                nodes[end].ascent = (uint32_t)(end - at);
                has_excess |= nodes[end].bytes > left;
                left -= nodes[end].bytes;
                end += nodes[end].span;
                depth_at_end = end < count ? nodes[end].depth : 0;
            }
        } else {
            flags |= NODE_LEAF;
            end = at + 1;
            depth_at_end = depth_after;
        }
        node->span = (uint32_t)(end - at);
        node->ascent = 1; /* until its parent finds it to be a later child */
        node->flags = flags | (depth_at_end < depth ? NODE_LAST : 0);
        depth_after = depth;
    }
    nodes->ascent = 0;
    nodes->flags |= NODE_LAST;
    return has_excess;
}
