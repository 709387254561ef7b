/*
 * Where the trees of a large profile wait, packed, so that memory follows the largest tree and not
 * the file. Once filled, any number of threads can take trees from it.
 */
#ifndef MODEL_SHELF_H
#define MODEL_SHELF_H

#include "base/spool.h"
#include "model/tree.h"

/* Each thread that reads the file fills one of its own, and numbers frames in its own way. */
struct shelf {
    struct spool spool;
    uint32_t *frames; /* the profile's number for each of the shelf's; NULL if they are the same */
    struct shelf *next;
};

/* On failure *shelf is NULL. */
msprint_error *shelf_create(struct shelf **shelf);
/* With all that follow it. Accepts NULL. */
void shelf_destroy(struct shelf *shelf);

enum { SHELF_BATCH = 128 };

/* A place for a tree, whose nodes are then added in pre-order, from one to a batch at a time. */
struct shelf_place shelf_begin(const struct shelf *shelf);
msprint_error *shelf_add(struct shelf *shelf, struct shelf_place *place,
                         const struct node_record *records, const uint32_t *frames, size_t count);
/* Gives the tree, which has none, the nodes from a place. */
msprint_error *shelf_take(const struct shelf_place *place, struct tree *tree);

#endif
