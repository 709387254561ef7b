/* The owners that have call paths that grow steadily over a run. */
#ifndef ANALYZE_GROWTH_H
#define ANALYZE_GROWTH_H

#include "analyze/diff.h"
#include "analyze/history.h"

struct grower {
    uint32_t number;     /* the owner's, among the view's symbols */
    struct symbol owner; /* with the line of the path that grows most */
    struct text via;
    struct symbol caller;  /* that tells that path from the owner's others; no name if none does */
    uint64_t growth;       /* bytes over the window, of the paths that grow */
    const uint32_t *paths; /* those, as nodes of the history; none is below another */
    size_t path_count;
    uint32_t deepest_path; /* the longest extension of the one that grows most */
};

/* Start from {0}. Must not move once initialized. */
struct growth {
    struct history history;
    struct grower *rows; /* largest growth first */
    size_t count;
    bool has_enough_trees; /* to tell; if not, there are no rows */
    uint64_t from; /* the times of the window's ends; with too few trees, of the last half */
    uint64_t to;
    size_t first_tree; /* of the window, among the detailed snapshots */
    size_t last_tree;
    uint64_t heap[SIDES]; /* at those two times */
    uint64_t stacks[SIDES];
    uint32_t *paths;
};

/* Reads every tree of the view. */
msprint_error *growth_init(struct growth *growth, struct view *view);
void growth_deinit(struct growth *growth);

/* What its paths hold in each tree, as history_sizes gives it. */
static inline const uint64_t *grower_sizes(const struct growth *growth, const struct grower *grower)
{
    return history_sizes(&growth->history, grower->paths, grower->path_count);
}

/* Whether one of those sizes is known: a tree that does not show the paths may hide them. */
static inline bool growth_knows_size(const struct growth *growth, const uint64_t *sizes,
                                     size_t tree)
{
    return sizes[tree] || !growth->history.view->trees[tree].most_hidden;
}

/* Fills in so many equal slices of the run, which start as 0, with the sizes that are known. */
void growth_slice(const struct growth *growth, const uint64_t *sizes, uint64_t *values,
                  size_t count);
/* Whether its owner's other paths lost about as much in the window as these gained. */
bool grower_is_offset(const struct growth *growth, const struct grower *grower);
/* Appends the stack that grows most, with its bytes in the last tree that shows each frame. */
msprint_error *grower_path(const struct growth *growth, const struct grower *grower,
                           struct call_path *path);

#endif
