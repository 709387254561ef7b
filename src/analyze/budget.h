/* Limits on the figures of a whole run. */
#ifndef ANALYZE_BUDGET_H
#define ANALYZE_BUDGET_H

#include "analyze/runs.h"

struct limit {
    enum { LIMIT_NONE, LIMIT_BYTES, LIMIT_RISE_BYTES, LIMIT_RISE_PERCENT } kind;
    uint64_t amount; /* bytes, or millionths of a percent */
};

static inline bool limit_is_rise(struct limit limit)
{
    return limit.kind == LIMIT_RISE_BYTES || limit.kind == LIMIT_RISE_PERCENT;
}

/* Reads "5000000", "64MiB", "1.5GB", "+5%" or "+1MiB". K, M and G alone are binary. */
bool limit_parse(struct text text, struct limit *limit);

/* Each array is by metric. */
struct budget {
    bool is_limited[METRIC_COUNT];
    uint64_t limits[METRIC_COUNT]; /* the most bytes that pass */
    bool has_baseline;
    uint64_t baseline[METRIC_COUNT];
};

/* The baseline may be NULL if no limit is a rise. */
struct budget budget_resolve(const struct limit limits[METRIC_COUNT],
                             const struct summary *baseline);
bool budget_is_broken(const struct budget *budget, const struct summary *summary,
                      enum metric metric);
bool budget_is_broken_by_any(const struct budget *budget, const struct runs *runs);

/* An error if no limit may be taken as met by this profile, since its figures cannot be trusted. */
msprint_error *budget_admit(const msprint_profile *profile, const struct summary *summary);

#endif
