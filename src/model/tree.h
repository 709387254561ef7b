/* A snapshot's tree. Its root is the allocator, and a node's children are its callers. */
#ifndef MODEL_TREE_H
#define MODEL_TREE_H

#include "model/frames.h"
#include "model/record.h"

/* Nodes are one array in pre-order: a first child follows its parent, and a sibling its span. */
struct msprint_node {
    uint64_t bytes;
    uint32_t frame;  /* a number in a table of frames */
    uint32_t span;   /* how many nodes its subtree has, itself included */
    uint32_t ascent; /* how many nodes before it its parent is; 0 for the root */
    uint16_t depth;
    uint8_t flags; /* enum node_flag */
};

struct tree {
    struct snapshot snapshot;
    msprint_node *nodes; /* nodes[0].span of them */
    bool has_excess;     /* somewhere, children sum to more than their parent */
    bool is_borrowed;    /* the nodes are another tree's */
};

/* Accepts one that is all zero. */
void tree_deinit(struct tree *tree);
/* Gives a borrowed tree nodes of its own. */
msprint_error *tree_make_writable(struct tree *tree);

static inline const struct frame *node_frame(const msprint_node *node, const struct frames *frames)
{
    return frames_get(frames, node->frame);
}

/* The node as a parser would yield it. */
static inline struct node_record node_record_of(const msprint_node *node,
                                                const struct frames *frames)
{
    struct text label = node_frame(node, frames)->label;
    return (struct node_record){node->bytes, label.data, (uint32_t)label.length, node->depth,
                                node->flags};
}

/* The bytes that no child accounts for; 0 if the children sum to more. */
uint64_t node_own_bytes(const msprint_node *node);
/* Sets span, ascent, NODE_LEAF and NODE_LAST from the depths of one or more nodes in pre-order.
 * Returns whether any children sum to more than their parent. */
bool nodes_link(msprint_node *nodes, size_t count);

#define FOR_EACH_CHILD(child, node)                                                                \
    for (const msprint_node *(child) = (node) + 1; (child) < (node) + (node)->span;                \
         (child) += (child)->span)

static inline size_t node_child_count(const msprint_node *node)
{
    size_t count = 0;
    FOR_EACH_CHILD (child, node)
        count++;
    return count;
}

#endif
