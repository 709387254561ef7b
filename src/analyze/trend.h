/* How much one series of sizes gained over a run, and whether it keeps growing. */
#ifndef ANALYZE_TREND_H
#define ANALYZE_TREND_H

#include "analyze/view.h"

enum { TREND_LEAST_TREES = 3 };

/* The parts of a run, as indexes of its snapshots. */
struct trend_window {
    const struct snapshot *snapshots;
    const struct view_tree *trees; /* theirs, which say what a size of 0 may hide; or NULL */
    size_t quarter;                /* the first of the quarter before the window */
    size_t first;                  /* the last of that quarter, where the window starts */
    size_t late; /* the first that a fall in the run's last tenth can start from */
    size_t last;
    uint64_t tenth; /* of the run's time */
};

/* The run lasts from a start to the last of these. False if they are too few to tell. */
bool trend_choose_window(struct trend_window *window, const struct snapshot *snapshots,
                         size_t count, uint64_t start);

enum trend_shape {
    TREND_GROWING,
    TREND_STOPPED,
    TREND_TOO_LATE, /* it rose only at the very end */
    TREND_TRADED,   /* another path gave up as much; only analyze/growth can tell */
};

struct trend {
    uint64_t gain;
    uint64_t size; /* at the end */
    uint32_t end;  /* the index of its last size before any teardown */
    enum trend_shape shape;
};

/*
 * A sum of paths may be torn down just after one of them had a spike. So a size before teardown
 * counts only up to the most, which is the sum of what its parts end with, or UINT64_MAX.
 */
struct trend trend_find(const struct trend_window *window, const uint64_t *sizes, uint64_t most);

#endif
