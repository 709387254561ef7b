/* Builds a tree from stacks that come in any order, merging those that start alike. */
#ifndef MODEL_MERGE_H
#define MODEL_MERGE_H

#include "model/frames.h"
#include "model/paths.h"
#include "model/tree.h"

struct merge {
    struct frames *frames; /* where merged lumps get their labels; NULL if there are no lumps */
    struct paths paths;
    struct merged_node *nodes; /* by path */
    size_t capacity;
    uint32_t *positions; /* after merge_finish, by path: where its node is in the tree, if it is */
};

/* Deinit it even after a failure. */
msprint_error *merge_init(struct merge *merge, struct frames *frames, uint32_t root_frame);
void merge_deinit(struct merge *merge);

/* Moves *path, which starts as PATH_ROOT, out through a node like this one. Lumps all merge. */
msprint_error *merge_descend(struct merge *merge, uint32_t *path, const msprint_node *like);
/* Ends a stack here. Nodes that no stack ends at or beyond are left out of the tree. */
void merge_charge(struct merge *merge, uint32_t path, uint64_t bytes);
/* Replaces the tree's nodes. Siblings go from largest to smallest, and lumps last. */
msprint_error *merge_finish(struct merge *merge, struct tree *tree);

struct sibling {
    uint64_t bytes;
    uint32_t number;
    uint32_t parent;
    bool is_lump;
};

/* By parent, and then as in a merged tree: largest first, ties by number, and lumps last. */
void siblings_sort(struct sibling *siblings, size_t count);

#endif
