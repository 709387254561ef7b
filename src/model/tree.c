#include "model/tree.h"

#include <stdlib.h>

void tree_deinit(struct tree *tree)
{
    if (!tree->is_borrowed)
        free(tree->nodes);
    for (size_t count = 0; count < COUNT_KINDS; count++)
        free(tree->counts[count]);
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

size_t node_child_count(const msprint_node *node)
{
    size_t count = 0;
    FOR_EACH_CHILD (child, node)
        count++;
    return count;
}

/* Backwards, so that each node finds its children's spans already known. */
bool nodes_link(msprint_node *nodes, size_t count)
{
    bool has_excess = false;
    for (size_t at = count; at--;) {
        msprint_node *node = &nodes[at];
        size_t end = at + 1;
        uint64_t left = node->bytes;
        for (; end < count && nodes[end].depth > node->depth; end += nodes[end].span) {
            nodes[end].ascent = (uint32_t)(end - at);
            has_excess |= nodes[end].bytes > left;
            left -= nodes[end].bytes;
        }
        bool is_last = end == count || nodes[end].depth < node->depth;
        node->span = (uint32_t)(end - at);
        node->ascent = 0;
        node->flags = (uint8_t)((node->flags & NODE_REPORT_LUMP) |
                                (node->span == 1 ? NODE_LEAF : 0) | (is_last ? NODE_LAST : 0));
    }
    return has_excess;
}
