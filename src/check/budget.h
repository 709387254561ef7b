/* Limits on the figures of a whole run. */
#ifndef CHECK_BUDGET_H
#define CHECK_BUDGET_H

#include "analyze/pattern.h"
#include "analyze/summary.h"

enum bound { BOUND_ABSOLUTE, BOUND_RISE, BOUND_RISE_PERCENT, BOUND_KINDS };

/* All that was asked of one figure. Every bound holds, so the lowest of each kind is kept. */
struct limit {
    enum metric metric;
    char *expression; /* for METRIC_OWNER, and otherwise NULL: which owners */
    struct pattern *owners;
    bool has[BOUND_KINDS];
    uint64_t amounts[BOUND_KINDS]; /* a percentage is in millionths */
};

static inline bool limit_has_rise(const struct limit *limit)
{
    return limit->has[BOUND_RISE] || limit->has[BOUND_RISE_PERCENT];
}

/* Finds the most that passes. False if there are only rises, and the baseline is NULL. */
bool limit_resolve(const struct limit *limit, const uint64_t *baseline, uint64_t *most);

/* Start from {0}. */
struct budget {
    struct limit *limits; /* in the order of their metrics */
    size_t count;
    size_t capacity;
};

/*
 * Reads "5000000", "64MiB", "1.5GB", "+5%" or "+1MiB", after "RE=" for METRIC_OWNER. K, M and G
 * alone are binary. An error says what the value should be, in words that follow an option's name.
 */
msprint_error *budget_add(struct budget *budget, enum metric metric, struct text value);
void budget_deinit(struct budget *budget);

bool budget_limits(const struct budget *budget, enum metric metric);
/* Whether some figure can be had only from trees. */
bool budget_needs_trees(const struct budget *budget);
/* The first limit that has a rise, or NULL. */
const struct limit *budget_rise(const struct budget *budget);

#endif
