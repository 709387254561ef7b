/* Whether one series of sizes, over the trees of a run, keeps rising. */
#ifndef ANALYZE_TREND_H
#define ANALYZE_TREND_H

#include "analyze/owner_series.h"

enum { TREND_LEAST_TREES = 3 };

/* The part of the run that is judged, as indexes of its trees. */
struct trend_window {
    size_t first;
    size_t last;
};

/* The run's last half, without a final teardown. False if it has too few trees to tell. */
bool trend_choose_window(const struct selection *selection, struct trend_window *window);

struct trend {
    enum { TREND_NONE, TREND_STEADY, TREND_DOUBLING } shape;
    uint64_t rise; /* the bytes gained in the window and kept, whatever the shape */
};

struct trend trend_find(const struct owner_series *series, const struct sightings *sightings,
                        uint32_t subject, struct trend_window window);

#endif
