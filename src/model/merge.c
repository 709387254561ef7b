/*
 * Each distinct stack gets a number above its parent's. So one backward pass sums bytes and spans,
 * one sort orders all siblings, and one forward pass places the nodes in pre-order.
 */
#include "model/merge.h"

#include "base/number.h"

#include <stdlib.h>

/* Lumps have keys of their own in place of their frames, so that those of one kind merge. */
#define LUMP_KEY UINT32_MAX
#define REPORT_LUMP_KEY (UINT32_MAX - 1)

struct merged_node {
    uint64_t bytes;
    uint32_t places; /* 0 unless it is a lump */
    uint32_t frame;
    uint32_t span;     /* 0 while no stack reaches it */
    uint32_t position; /* in the tree */
};

struct sibling {
    uint64_t bytes;
    uint32_t number;
    uint32_t parent;
    bool is_lump;
};

msprint_error *merge_init(struct merge *merge, struct frames *frames, uint32_t root_frame)
{
    *merge = (struct merge){.frames = frames};
    if (!ARRAY_RESERVE(merge->nodes, merge->capacity, 1))
        return error_no_memory();
    merge->nodes[STACK_EMPTY] = (struct merged_node){.frame = root_frame, .span = 1};
    return NULL;
}

void merge_deinit(struct merge *merge)
{
    free(merge->nodes);
    stacks_deinit(&merge->stacks);
}

msprint_error *merge_descend(struct merge *merge, uint32_t *stack, const msprint_node *like)
{
    const struct frame *frame = merge->frames ? node_frame(like, merge->frames) : NULL;
    uint64_t places = frame && !frame->is_cut ? frame->places : 0;
    uint32_t key = !places                          ? like->frame
                   : like->flags & NODE_REPORT_LUMP ? REPORT_LUMP_KEY
                                                    : LUMP_KEY;
    size_t known = stacks_count(&merge->stacks);
    if (!ARRAY_RESERVE(merge->nodes, merge->capacity, known + 1))
        return error_no_memory();
    TRY(stacks_extend(&merge->stacks, stack, key));
    struct merged_node *node = &merge->nodes[*stack];
    if (*stack == known)
        *node = (struct merged_node){.frame = like->frame};
    node->places = (uint32_t)number_min(number_add_saturating(node->places, places), UINT32_MAX);
    return NULL;
}

void merge_charge(struct merge *merge, uint32_t stack, uint64_t bytes)
{
    merge->nodes[stack].bytes += bytes;
    merge->nodes[stack].span = 1;
}

/* A lump that was merged with others needs a label with the sum of their places. */
static msprint_error *relabel_lump(struct merged_node *node, bool is_report_lump,
                                   struct frames *frames)
{
    const struct frame *first = frames_get(frames, node->frame);
    if (node->places <= first->places)
        return NULL;
    struct text reason = text_from(first->label, text_find(first->label, TEXT(" below ")));
    return frames_add_lump(frames, node->places, is_report_lump,
                           reason.length ? reason : TEXT(" below the threshold"), &node->frame);
}

static int compare_siblings(const void *left, const void *right)
{
    const struct sibling *a = left;
    const struct sibling *b = right;
    if (a->parent != b->parent)
        return number_compare(a->parent, b->parent);
    if (a->is_lump != b->is_lump)
        return a->is_lump ? 1 : -1;
    return a->bytes != b->bytes ? number_compare(b->bytes, a->bytes)
                                : number_compare(a->number, b->number);
}

/* Massif wrote them in order, and most still are. */
static void siblings_sort(struct sibling *siblings, size_t count)
{
    size_t in_order = 1;
    while (in_order < count && compare_siblings(&siblings[in_order - 1], &siblings[in_order]) < 0)
        in_order++;
    if (in_order < count)
        qsort(siblings, count, sizeof *siblings, compare_siblings);
}

/* Sets the position of each node that has siblings to the nodes that those before it take up. */
static msprint_error *order_siblings(struct merge *merge)
{
    struct sibling *siblings = NULL;
    size_t capacity = 0;
    size_t count = 0;
    for (uint32_t stack = 1; stack < stacks_count(&merge->stacks); stack++) {
        const struct merged_node *node = &merge->nodes[stack];
        uint32_t parent = merge->stacks.links[stack].callee;
        if (!node->span || node->span + 1 == merge->nodes[parent].span)
            continue;
        if (!ARRAY_RESERVE(siblings, capacity, count + 1)) {
            free(siblings);
            return error_no_memory();
        }
        siblings[count++] = (struct sibling){node->bytes, stack, parent, node->places > 0};
    }
    siblings_sort(siblings, count);
    for (size_t i = 1; i < count; i++) {
        uint32_t before = siblings[i - 1].number;
        if (siblings[i].parent == siblings[i - 1].parent)
            merge->nodes[siblings[i].number].position =
                merge->nodes[before].position + merge->nodes[before].span;
    }
    free(siblings);
    return NULL;
}

/* A stack's number is above its parent's, so the parent is placed first. */
static msprint_error *lay_out(struct merge *merge, msprint_node *nodes)
{
    const struct merged_node *root = merge->nodes;
    TRY(order_siblings(merge));
    nodes[0] = (msprint_node){.bytes = root->bytes, .frame = root->frame};
    for (size_t stack = 1; stack < stacks_count(&merge->stacks); stack++) {
        struct merged_node *node = &merge->nodes[stack];
        if (!node->span)
            continue;
        struct stack_link link = merge->stacks.links[stack];
        bool is_report_lump = link.frame == REPORT_LUMP_KEY;
        if (node->places)
            TRY(relabel_lump(node, is_report_lump, merge->frames));
        uint32_t parent = merge->nodes[link.callee].position;
        node->position += parent + 1;
        nodes[node->position] = (msprint_node){.bytes = node->bytes,
                                               .frame = node->frame,
                                               .depth = (uint16_t)(nodes[parent].depth + 1),
                                               .flags = is_report_lump ? NODE_REPORT_LUMP : 0};
    }
    nodes_link(nodes, root->span);
    return NULL;
}

msprint_error *merge_finish(struct merge *merge, struct tree *tree)
{
    for (size_t stack = merge->stacks.last; stack; stack--) {
        const struct merged_node *node = &merge->nodes[stack];
        struct merged_node *parent = &merge->nodes[merge->stacks.links[stack].callee];
        parent->bytes += node->bytes;
        parent->span += node->span + (node->span && !parent->span);
    }
    struct snapshot snapshot = tree->snapshot;
    tree_deinit(tree);
    tree->snapshot = snapshot;
    tree->nodes = calloc(merge->nodes[STACK_EMPTY].span, sizeof *tree->nodes);
    return tree->nodes ? lay_out(merge, tree->nodes) : error_no_memory();
}
