/* Builds a tree from stacks that come in any order, merging those that start alike. */
#ifndef MODEL_MERGE_H
#define MODEL_MERGE_H

#include "model/profile.h"

enum { MERGE_ROOT = 0 };

struct merge {
    struct merged_node *nodes;
    size_t capacity;
    struct intern edges; /* a node's number is that of its parent and label in here */
};

/* Deinit it even after a failure. */
msprint_error *merge_init(struct merge *merge, const msprint_node *root);
void merge_deinit(struct merge *merge);

/* Moves *at to its child like this one, adding that if needed. Lumps, which have places, merge. */
msprint_error *merge_descend(struct merge *merge, uint32_t *at, const msprint_node *like,
                             uint64_t places);
/* Ends a stack here. Nodes that no stack ends at or beyond are left out of the tree. */
void merge_charge(struct merge *merge, uint32_t at, uint64_t bytes);
/* The tree, with siblings from largest to smallest and lumps last; the caller frees it. */
msprint_error *merge_finish(struct merge *merge, struct intern *labels, msprint_node **nodes);

#endif
