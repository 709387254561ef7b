/* Whether one series of sizes, over the trees of a run, keeps rising. */
#ifndef ANALYZE_TREND_H
#define ANALYZE_TREND_H

#include "analyze/view.h"

enum { TREND_LEAST_TREES = 3 };

/* The part of the run that is judged, as indexes of its trees. */
struct trend_window {
    size_t first;
    size_t last;
};

/* The run's last half, without a final teardown. False if it has too few trees to tell. */
bool trend_choose_window(const struct selection *selection, struct trend_window *window);

struct trend {
    bool is_steady;
    uint64_t rise; /* the bytes gained in the window, whatever the shape */
};

/* The sizes are by tree, and the view has read every tree. Most_heap is the largest among them. */
struct trend trend_find(const struct view *view, const uint64_t *sizes, struct trend_window window,
                        uint64_t most_heap);

#endif
