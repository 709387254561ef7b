/* The rows of two rankings, which may be of different builds, in pairs. */
#ifndef ANALYZE_CHANGES_H
#define ANALYZE_CHANGES_H

#include "analyze/ranking.h"

enum side { OLD, NEW, SIDES };

struct change {
    struct symbol owner; /* its texts are those of a row */
    struct text via;
    uint32_t nodes[SIDES]; /* the row's on each side, or CALL_ROOT */
    uint64_t bytes[SIDES]; /* or whatever the selections count */
    uint64_t counts[COUNT_KINDS][SIDES];
    struct symbol caller; /* see diff_find_caller; otherwise it has no name */
    /* One side does not show the owner, but has lumps that may hold a tenth of its bytes. */
    bool may_be_hidden;
    /* Its bytes seem only to have moved into a lump, or out of one. Such rows come last. */
    bool only_crosses_threshold;
};

struct changes {
    struct change *rows; /* largest change first; the caller frees it, even after a failure */
    size_t count;        /* of those that changed */
    size_t count_with_unchanged;
};

static inline uint64_t change_size(const uint64_t bytes[SIDES])
{
    return number_distance(bytes[NEW], bytes[OLD]);
}

/* Pairs the rows of two sides. */
msprint_error *changes_find(const struct ranked_rows *old, const struct ranked_rows *new,
                            enum granularity granularity, struct changes *changes);

/* The two halves of changes_find, between which the rows' bytes may be changed. */
msprint_error *changes_pair(const struct ranked_rows *old, const struct ranked_rows *new,
                            enum granularity granularity, struct changes *changes);
void changes_rank(struct changes *changes, const struct view_tree *const trees[SIDES]);

#endif
