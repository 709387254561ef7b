/* Builds a tree from stacks that come in any order, merging those that start alike. */
#ifndef MODEL_MERGE_H
#define MODEL_MERGE_H

#include "model/frames.h"
#include "model/stacks.h"
#include "model/tree.h"

struct merge {
    struct frames *frames; /* where merged lumps get their labels; NULL if there are no lumps */
    struct stacks stacks;
    struct merged_node *nodes; /* by stack */
    size_t capacity;
};

/* Deinit it even after a failure. */
msprint_error *merge_init(struct merge *merge, struct frames *frames, uint32_t root_frame);
void merge_deinit(struct merge *merge);

/* Moves *stack, which starts as STACK_EMPTY, out through a node like this one. Lumps all merge. */
msprint_error *merge_descend(struct merge *merge, uint32_t *stack, const msprint_node *like);
/* Ends a stack here. Nodes that no stack ends at or beyond are left out of the tree. */
void merge_charge(struct merge *merge, uint32_t stack, uint64_t bytes);
/* Replaces the tree's nodes. Siblings go from largest to smallest, and lumps last. */
msprint_error *merge_finish(struct merge *merge, struct tree *tree);

#endif
