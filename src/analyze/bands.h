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
    const struct view_tree *tree; /* if NULL, the heap's bands are estimated from other trees */
    double position;              /* from 0 to 1 along the time axis */
    uint64_t bytes[BAND_COUNT];   /* they sum to the snapshot's total */
};

/* An owner in any tree. One that diff would pair across the two sides is listed once. */
struct band_owner {
    struct symbol symbol;  /* with its heaviest line in the chosen tree, or else in the run */
    uint32_t nodes[SIDES]; /* in each side's history, or CALL_ROOT */
    uint8_t band;          /* BAND_OTHER if it has none of its own */
    bool grows;            /* on the new side */
};

/* One side's run. */
struct timeline {
    struct view *view;
    struct growth growth;
    uint32_t *owners; /* by the view's symbol of an owner: its index among the bands' owners */

    struct point *points; /* by time; fewer than the snapshots if those are very many */
    size_t point_count;
    const struct point *peak;
    const struct point *chosen; /* the given tree's; without one, the peak */
    bool has_duration;          /* if not, the points are evenly spaced, and no band joins them */
    uint64_t most[BAND_COUNT];  /* a band's largest size; 0 if it is not there */
};

/* Whether each point is a whole run, which has a name and no time. */
static inline bool timeline_is_of_runs(const struct timeline *timeline)
{
    return timeline->view->selection->profile->run_names != NULL;
}

/* The symbol of a stack's owner, if it has one and holds something. bands_init finds them all. */
static inline uint32_t bands_owner_symbol(const struct view *view, const struct view_stack *stack)
{
    return view->symbols.by_site[stack->owner_site].symbol - 1;
}

/* Start from {0}. Must not move once initialized. */
struct bands {
    struct timeline sides[SIDES];
    enum side first_side; /* OLD only if there is a baseline */
    struct band_owner *owners;
    size_t owner_count;
    const struct band_owner *by_band[BAND_OTHER]; /* NULL for a band that is not used */
};

/*
 * Reads every tree. The old view may be NULL, and so may a chosen tree. An owner gets no band if it
 * stays below the threshold, a percentage of the largest tree. Deinit them even after a failure.
 */
msprint_error *bands_init(struct bands *bands, struct view *const views[SIDES],
                          const struct view_tree *const chosen[SIDES], double threshold);
void bands_deinit(struct bands *bands);

#endif
