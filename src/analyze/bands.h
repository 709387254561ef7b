/* A run's total, divided at each snapshot into bands: its largest owners, and the rest. */
#ifndef ANALYZE_BANDS_H
#define ANALYZE_BANDS_H

#include "analyze/diff.h"
#include "analyze/growth.h"

#define NO_OWNER UINT32_MAX

/* From the bottom up. The bands before BAND_OTHER are owners. */
enum band {
    BAND_OTHER = 7, /* the smaller owners, and what a lump hides */
    BAND_FILTERED,  /* heap that the filters took out of the trees */
    BAND_UNKNOWN,   /* heap that no tree accounts for */
    BAND_EXTRA,
    BAND_STACKS,
    BAND_COUNT,
};

struct point {
    const struct snapshot *snapshot;
    /* Among the detailed ones; if NULL, the heap's bands are estimated from other trees. */
    const struct snapshot *tree;
    double position;            /* from 0 to 1 along the time axis */
    uint64_t bytes[BAND_COUNT]; /* they sum to the snapshot's total */
};

struct bands {
    struct point *points; /* by time; fewer than the snapshots if those are very many */
    size_t point_count;
    const struct point *peak;
    const struct point *chosen;  /* the given tree's; without one, the peak */
    uint32_t owners[BAND_OTHER]; /* by band: its number in the series, or NO_OWNER */
    bool has_duration;           /* if not, the points are evenly spaced, and no band joins them */
    uint64_t most[BAND_COUNT];   /* a band's largest size; 0 if it is not there */
    struct growth growth;
};

/* A run to be divided. */
struct bands_side {
    struct bands *bands;
    const struct owner_series *series;
    const struct snapshot *tree; /* the chosen one; may be NULL */
};

/*
 * An owner gets no band if it stays below the threshold, a percentage of the largest tree. With
 * successors there is an OLD side too, and an owner has the same band on both. The bands must start
 * as {0}; deinit them even after a failure.
 */
msprint_error *bands_init(const struct bands_side sides[SIDES], const uint32_t *successors,
                          double threshold);
void bands_deinit(struct bands *bands);

/* BAND_OTHER if the owner has none of its own. */
size_t bands_of_owner(const struct bands *bands, uint32_t owner);

/*
 * For each owner of the old series, the one of the new that diff takes it for, or NO_OWNER. The
 * caller frees them, even after a failure.
 */
msprint_error *bands_find_successors(const struct owner_series *old, const struct owner_series *new,
                                     uint32_t **successors);

#endif
