/*
 * The fast path of --focus and --ignore. They drop stacks and move none, so unless two siblings
 * must merge, the tree that model/merge.h would build comes from three passes with no hashing.
 */
#ifndef ANALYZE_SIFT_H
#define ANALYZE_SIFT_H

#include "model/tree.h"

struct sieve {
    const uint8_t *verdicts; /* by frame */
    uint8_t keeps;           /* a stack needs a frame with this bit; with 0, it needs none */
    uint8_t drops;           /* and must have no frame with this one */

    bool is_done;      /* otherwise the tree is as it was, and must be merged */
    uint64_t untested; /* bytes in lumps that no kept frame leads to */
};

/* No node's children may sum to more than it has. */
msprint_error *sift_tree(struct sieve *sieve, const struct frames *frames, struct tree *tree);

#endif
