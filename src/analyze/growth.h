/* The owners that have call paths that grow steadily over a run. */
#ifndef ANALYZE_GROWTH_H
#define ANALYZE_GROWTH_H

#include "analyze/call_stack.h"
#include "analyze/diff.h"
#include "analyze/owner_series.h"

struct grower {
    uint32_t number;     /* the owner's, in the series */
    struct symbol owner; /* with the line of the path that grows most */
    struct text via;
    struct symbol caller;  /* that tells that path from the owner's others; no name if none does */
    uint64_t growth;       /* bytes over the window, of the paths that grow */
    double rate;           /* bytes per unit of time */
    const uint32_t *paths; /* those; none if it is all of the owner's */
    size_t path_count;
    uint32_t deepest_path; /* the longest extension of the one that grows most, or PATH_ROOT */
};

struct growth {
    struct grower *rows; /* largest growth first; the caller frees it */
    size_t count;
    bool has_enough_trees; /* to tell; if not, there are no rows */
    uint64_t from; /* the times of the window's ends; with too few trees, of the last half */
    uint64_t to;
    size_t first_tree; /* of the window, among the detailed snapshots */
    size_t trees_fitted;
    uint64_t heap[SIDES]; /* at those two times */
    uint64_t stacks[SIDES];
};

/* On failure there is nothing to free. */
msprint_error *growth_find(const struct owner_series *series, struct growth *growth);

/* As owner_series_bytes, but of the paths that grow. */
bool grower_bytes(const struct owner_series *series, const struct grower *grower, size_t tree,
                  uint64_t *bytes);
/* Whether its owner's other paths lost about as much in the window as these gained. */
bool grower_is_offset(const struct owner_series *series, const struct growth *growth,
                      const struct grower *grower);
/* Appends the stack that grows most, with its bytes in the last tree that shows each frame. */
msprint_error *grower_stack(const struct owner_series *series, const struct grower *grower,
                            struct call_stack *stack);

#endif
