/* The call paths that gained memory in the last half of a run, by owner and caller. */
#ifndef ANALYZE_GROWTH_H
#define ANALYZE_GROWTH_H

#include "analyze/diff.h"
#include "analyze/history.h"
#include "analyze/trend.h"

/* The paths of one owner and caller that keep growing, or those that have stopped. */
struct grower {
    uint32_t number;     /* the owner's, among the view's symbols; CALL_LUMP if unattributed */
    struct symbol owner; /* with the line of the path that gained most */
    struct text via;
    struct symbol caller;   /* that tells that path from the owner's others; no name if none does */
    enum trend_shape shape; /* of that path */
    uint64_t growth;        /* what the paths gained */
    size_t ends[SIDES];     /* the trees at the window's start, and before the paths' teardown */
    const uint32_t *paths;  /* as nodes of the history; none is below another */
    size_t path_count;
    uint32_t largest_path; /* the one that gained most */
    uint32_t deepest_path; /* its longest extension */
};

/* Start from {0}. Must not move once initialized. */
struct growth {
    struct history history;
    /* Those that keep growing and then those that have stopped, each kind largest first. */
    struct grower *rows;
    size_t count; /* of the first kind */
    size_t stopped_count;
    uint64_t gain;         /* of all rows */
    bool has_enough_trees; /* to tell; if not, there are no rows */
    struct trend_window window;
    uint64_t from; /* the times of the window's ends; with too few trees, of the last half */
    uint64_t to;
    size_t first_tree;    /* of the window, among the detailed snapshots */
    size_t last_tree;     /* before the whole heap's teardown */
    uint64_t heap[SIDES]; /* at those two times */
    uint64_t stacks[SIDES];
    uint32_t *paths;
    uint64_t *sizes; /* scratch, by tree */
};

/* How many of the rows that have stopped are worth showing to people. */
size_t growth_count_notable_stops(const struct growth *growth);

/* An error if time goes back. For such a run, growth_init only finds too few trees. */
msprint_error *growth_check_order(const struct selection *selection);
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
/* Appends the stack that gained most, with its bytes in the last tree that shows each frame. */
msprint_error *grower_path(const struct growth *growth, const struct grower *grower,
                           struct call_path *path);
/* For people; empty if it keeps growing. */
const char *grower_shape_words(const struct grower *grower);
/* "growing", "stopped", "too_late" or "traded". */
const char *grower_shape_key(const struct grower *grower);

#endif
