/* The owners that grow steadily over a run. */
#ifndef ANALYZE_GROWTH_H
#define ANALYZE_GROWTH_H

#include "analyze/owner_series.h"

enum { GROWTH_LEAST_TREES = 3 };

struct grower {
    uint32_t number; /* the owner's, in the history */
    struct symbol owner;
    uint64_t growth; /* bytes over the window, by the fitted line */
    double rate;     /* bytes per unit of time */
};

struct growth {
    struct grower *rows; /* largest growth first; the caller frees it */
    size_t count;
    bool has_enough_trees; /* to tell; if not, there are no rows */
    uint64_t from;         /* the times of the first and last trees that were fitted */
    uint64_t to;
    size_t trees_fitted;
};

/* On failure there is nothing to free. */
msprint_error *growth_find(const struct owner_series *series, struct growth *growth);

#endif
