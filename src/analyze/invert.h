/* Turns a tree inside out for a flame graph: from the outermost caller in to the allocator. */
#ifndef ANALYZE_INVERT_H
#define ANALYZE_INVERT_H

#include "analyze/sites.h"

/* The work is at most this many steps for each stack. */
enum { INVERT_MOST_DEPTH = 1000 };

struct inversion {
    /* Linked, with siblings from largest to smallest. Below the root, a label is a site. */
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
    uint32_t *group_of_site;
};

/*
 * Start from {0}, and keep to one struct sites. The tree must be settled. Frames merge by function
 * unless by_line. The floor starts at the given one, and rises if the nodes would be too many.
 */
msprint_error *invert_tree(struct inversion *inversion, const struct sites *sites,
                           const msprint_node *root, bool by_line, uint64_t floor);
void inversion_deinit(struct inversion *inversion);

#endif
