/*
 * Where the trees of a large profile wait, packed, for an output that copies them all. Memory then
 * follows the largest tree and not the file. A node takes about 7 bytes here, and 100 once printed.
 */
#ifndef MODEL_TREE_SPOOL_H
#define MODEL_TREE_SPOOL_H

#include "base/spool.h"
#include "model/tree.h"

/* Each thread that reads the file fills one of its own, and numbers frames in its own way. */
struct tree_spool {
    struct spool spool;
    uint32_t *frames; /* the profile's number for each of its own; NULL if they are the same */
    struct tree_spool *next;
};

struct spooled_tree {
    const struct tree_spool *spool; /* NULL if the tree is in none */
    uint64_t start;
    uint64_t size;
    size_t node_count;
};

/* On failure *spool is NULL. */
msprint_error *tree_spool_create(struct tree_spool **spool);
/* With all that follow it. Accepts NULL. */
void tree_spool_destroy(struct tree_spool *spool);

enum { TREE_SPOOL_BATCH = 128 };

/* Starts a tree, whose nodes are then added in pre-order, from one to a batch at a time. */
struct spooled_tree tree_spool_begin(const struct tree_spool *spool);
msprint_error *tree_spool_add(struct tree_spool *spool, struct spooled_tree *place,
                              const struct node_record *records, const uint32_t *frames,
                              size_t count);
/* Unpacks into a tree that has no nodes. Any number of threads may do so at once. */
msprint_error *tree_spool_read(const struct spooled_tree *place, struct tree *tree);

#endif
