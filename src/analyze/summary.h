/* The figures of a whole run, from its table of snapshots alone. */
#ifndef ANALYZE_SUMMARY_H
#define ANALYZE_SUMMARY_H

#include "analyze/selection.h"

/* The figures that a limit can be on. A summary has the first four; the others need trees. */
enum metric {
    METRIC_TOTAL,
    METRIC_HEAP,
    METRIC_STACKS,
    METRIC_FINAL,
    METRIC_GROWTH,
    METRIC_OWNER,
    METRIC_ALLOCATED,
    METRIC_ALLOCATIONS,
};

enum { SUMMARY_METRICS = METRIC_FINAL + 1 };

/* As in the names of the options: "total", "heap". */
const char *metric_name(enum metric metric);

static inline bool metric_needs_trees(enum metric metric)
{
    return metric > METRIC_FINAL;
}

enum { SUMMARY_SLICES = 12 };

struct summary {
    uint64_t values[SUMMARY_METRICS]; /* three maxima, each by itself, and the last total */
    uint64_t snapshot_count;
    uint64_t peak_number;
    uint64_t marked_number;
    bool has_mark;
    uint64_t slices[SUMMARY_SLICES]; /* the largest total in each equal slice of time */
};

struct summary summary_of(const struct selection *selection);

#endif
