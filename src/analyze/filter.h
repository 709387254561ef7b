/* --alloc-fn, --focus and --ignore: they rewrite a profile's trees, and leave its table alone. */
#ifndef ANALYZE_FILTER_H
#define ANALYZE_FILTER_H

#include "analyze/pattern.h"

struct filter {
    struct pattern *allocators;
    struct pattern *focus;
    struct pattern *ignore;
};

static inline bool filter_is_active(const struct filter *filter)
{
    return filter->allocators || filter->focus || filter->ignore;
}

/* The trees must be settled (analyze/view.h). */
msprint_error *filter_apply(const struct filter *filter, msprint_profile *profile);

#endif
