/* A stack counts toward --max-owner if its owner matches, or a frame passed over to reach it. */
#ifndef CHECK_MATCHER_H
#define CHECK_MATCHER_H

#include "analyze/view.h"

/* Start from {0}. With no pattern, it matches nothing. */
struct owner_matcher {
    struct pattern *pattern;
    struct method_key *methods; /* sorted: those that the pattern matches */
    size_t method_count;
    uint8_t *by_site; /* 0 until it is tested, and then 1 + whether it matches */
    size_t capacity;
};

msprint_error *owner_matcher_init(struct owner_matcher *matcher, struct pattern *pattern,
                                  const struct frames *frames);
void owner_matcher_deinit(struct owner_matcher *matcher);
msprint_error *owner_matcher_test(struct owner_matcher *matcher, const struct view *view,
                                  const struct view_stack *stack, bool *matches);

#endif
