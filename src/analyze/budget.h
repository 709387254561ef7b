/* Limits on the figures of a whole run. */
#ifndef ANALYZE_BUDGET_H
#define ANALYZE_BUDGET_H

#include "analyze/outline.h"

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
/* The most bytes that pass, given the baseline's figure. */
uint64_t limit_resolve(struct limit limit, uint64_t baseline);

/* An error if no limit may be taken as met by this profile, since its figures cannot be trusted. */
msprint_error *budget_admit(const msprint_profile *profile, const struct outline *outline);

#endif
