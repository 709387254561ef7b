/* The figures of a whole run, from its table of snapshots alone. */
#ifndef ANALYZE_OUTLINE_H
#define ANALYZE_OUTLINE_H

#include "model/profile.h"

enum metric { METRIC_TOTAL, METRIC_HEAP, METRIC_STACKS, METRIC_FINAL, METRIC_COUNT };

/* "total", "heap", "stacks" or "final". */
const char *metric_name(enum metric metric);

enum { OUTLINE_SLICES = 12 };

struct outline {
    uint64_t values[METRIC_COUNT]; /* three maxima, each by itself, and the last total */
    uint64_t snapshot_count;
    uint64_t peak_number;
    uint64_t marked_number;
    bool has_mark;
    uint64_t slices[OUTLINE_SLICES]; /* the largest total in each equal slice of time */
};

struct outline outline_of(const msprint_profile *profile);

#endif
