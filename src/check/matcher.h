/* A stack counts toward --max-owner if its owner matches, or a frame passed over to reach it. */
#ifndef CHECK_MATCHER_H
#define CHECK_MATCHER_H

#include "analyze/view.h"

/* Start with only the pattern set, and free by_site. With no pattern, it matches nothing. */
struct owner_matcher {
    struct pattern *pattern;
    uint8_t *by_site; /* 0 until it is tested, and then 1 + whether it matches */
    size_t capacity;
};

msprint_error *owner_matcher_test(struct owner_matcher *matcher, const struct view *view,
                                  const struct view_stack *stack, bool *matches);

#endif
