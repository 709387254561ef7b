/* Turns a tree inside out for a flame graph: from the outermost caller in to the allocator. */
#ifndef ANALYZE_INVERT_H
#define ANALYZE_INVERT_H

#include "analyze/symbols.h"

/* The work is at most this many steps for each stack. */
enum { INVERT_MOST_DEPTH = 1000 };

struct inversion {
    /* Linked, with siblings from largest to smallest. Below the root, a frame is a symbol's number.
     */
    msprint_node *nodes;
    size_t count;
    uint64_t floor; /* no node with fewer bytes is there */
    bool is_cut;    /* at INVERT_MOST_DEPTH */

    /* Kept from one tree to the next. */
    size_t capacity;
    struct stack *stacks;
    size_t stack_capacity;
    struct group *groups;
    size_t group_count;
    size_t group_capacity;
    uint32_t *group_of_symbol;
    size_t symbol_capacity;
};

/*
 * Start from {0}. The symbols must cover the tree, and frames of one symbol merge. The floor starts
 * at the given one, and rises if the nodes would be too many.
 */
msprint_error *invert_tree(struct inversion *inversion, const struct symbols *symbols,
                           const msprint_node *root, uint64_t floor);
void inversion_deinit(struct inversion *inversion);

#endif
