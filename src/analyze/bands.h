/* A run's total, divided at each snapshot into bands: its largest owners, and the rest. */
#ifndef ANALYZE_BANDS_H
#define ANALYZE_BANDS_H

#include "analyze/growth.h"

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
    const struct snapshot *tree; /* among the detailed ones; if NULL, the heap's bands are estimated
                                    from the trees around it */
    double position;             /* from 0 to 1 along the time axis */
    uint64_t bytes[BAND_COUNT];  /* they sum to the snapshot's total */
};

struct bands {
    struct point *points; /* by time; fewer than the snapshots if those are very many */
    size_t point_count;
    const struct point *peak;
    const struct point *chosen;  /* the given tree's; without one, the peak */
    uint32_t owners[BAND_OTHER]; /* by band, their numbers in the history */
    size_t owner_count;
    uint64_t most[BAND_COUNT]; /* a band's largest size; 0 if it is not there */
    struct growth growth;
};

/*
 * An owner gets no band if it stays below the threshold, a percentage of the largest tree. The
 * tree may be NULL. Deinit the bands even after a failure.
 */
msprint_error *bands_init(struct bands *bands, const struct owner_series *series,
                          const struct snapshot *tree, double threshold);
void bands_deinit(struct bands *bands);

/* BAND_OTHER if the owner has none of its own. */
size_t bands_of_owner(const struct bands *bands, uint32_t owner);

static inline bool bands_have_duration(const struct bands *bands)
{
    return bands->points[0].snapshot->time < bands->points[bands->point_count - 1].snapshot->time;
}

#endif
