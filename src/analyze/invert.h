/* Turns a tree inside out for a flame graph: from the outermost caller in to the allocator. */
#ifndef ANALYZE_INVERT_H
#define ANALYZE_INVERT_H

#include "analyze/bands.h"

/* The work is at most this many steps for each stack. */
enum { INVERT_MOST_DEPTH = 1000 };

/* The frame of a leaf that stands for all of its parent's children that were dropped. */
#define INVERT_DROPPED UINT32_MAX

struct stack {
    uint64_t bytes;
    uint32_t end;   /* the index of the node at which it ends */
    uint32_t owner; /* its number, or NO_OWNER */
};

/* The stacks of one tree, in the order of their ends. Start from {0}, and free the list. */
struct stacks {
    struct stack *list;
    size_t count;
    size_t capacity;
};

/* Appends those of a claim on this tree. */
msprint_error *stacks_add_claim(struct stacks *stacks, const msprint_node *root,
                                const struct claim *claim);
/* The first that ends at the node with this index, or later. */
const struct stack *stacks_from(const struct stacks *stacks, size_t node);

struct inversion {
    /* Linked, with siblings from largest to smallest. A node has the frame of its largest stack. */
    msprint_node *nodes;
    size_t count;
    struct stacks stacks; /* the same ones, ending at these nodes */
    uint64_t floor;       /* nodes with fewer bytes were dropped */
    bool is_cut;          /* and so were those below INVERT_MOST_DEPTH */

    /* Kept from one tree to the next. */
    size_t capacity;
    struct walker *walkers;
    size_t walker_capacity;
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
                           const msprint_node *root, const struct stacks *stacks, uint64_t floor);
void inversion_deinit(struct inversion *inversion);

#endif
