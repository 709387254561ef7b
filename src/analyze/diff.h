/* The change in each owner's bytes between two trees, which may be of different builds. */
#ifndef ANALYZE_DIFF_H
#define ANALYZE_DIFF_H

#include "analyze/ranking.h"

enum side { OLD, NEW, SIDES };

struct change {
    struct symbol owner; /* its texts are those of an attribution */
    struct text via;
    uint32_t numbers[SIDES]; /* the owner's, on each side where it has bytes */
    uint64_t bytes[SIDES];   /* or whatever the selections count */
    uint64_t counts[COUNT_KINDS][SIDES];
    /* One side does not show the owner, but has a lump that may hold some of its bytes. */
    bool may_be_hidden;
};

struct diff {
    struct change *rows; /* none unchanged; largest change first; the caller frees it */
    size_t count;
};

static inline uint64_t change_size(const uint64_t bytes[SIDES])
{
    return bytes[NEW] > bytes[OLD] ? bytes[NEW] - bytes[OLD] : bytes[OLD] - bytes[NEW];
}

/* On failure there is nothing to free. */
msprint_error *diff_owners(const struct attribution *old, const struct attribution *new,
                           enum grain grain, struct diff *diff);
/* For comparisons: warns if the bytes of the two sides are of different kinds. */
msprint_error *diff_compare_measures(struct warnings *warnings, const msprint_profile *old,
                                     const msprint_profile *new);

#endif
