/* The figures of a whole run, from its table of snapshots alone. */
#ifndef ANALYZE_SUMMARY_H
#define ANALYZE_SUMMARY_H

#include "analyze/selection.h"

enum metric { METRIC_TOTAL, METRIC_HEAP, METRIC_STACKS, METRIC_FINAL, METRIC_COUNT };

/* "total", "heap", "stacks" or "final". */
const char *metric_name(enum metric metric);

enum { SUMMARY_SLICES = 12 };

struct summary {
    uint64_t values[METRIC_COUNT]; /* three maxima, each by itself, and the last total */
    uint64_t snapshot_count;
    uint64_t peak_number;
    uint64_t marked_number;
    bool has_mark;
    uint64_t slices[SUMMARY_SLICES]; /* the largest total in each equal slice of time */
};

struct summary summary_of(const struct selection *selection);

#endif
