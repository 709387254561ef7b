#include "check/matcher.h"

static bool site_matches(struct owner_matcher *matcher, const struct view *view, uint32_t number)
{
    const struct site *site = &view->sites.list[number];
    if (!matcher->by_site[number])
        matcher->by_site[number] =
            patterns_match(matcher->pattern, site->frame, site->name) ? 2 : 1;
    return matcher->by_site[number] > 1;
}

msprint_error *owner_matcher_test(struct owner_matcher *matcher, const struct view *view,
                                  const struct view_stack *stack, bool *matches)
{
    *matches = false;
    if (!matcher->pattern)
        return NULL;
    if (!ARRAY_RESERVE_ZEROED(matcher->by_site, matcher->capacity, view->sites.count))
        return error_no_memory();
    size_t passed = stack->owner.is_known ? stack->owner.at + 1U : stack->depth;
    *matches = stack->owner.overhead && site_matches(matcher, view, stack->owner_site);
    for (size_t at = 0; at < passed && !*matches; at++)
        *matches = site_matches(matcher, view, view->steps[stack->first + at]);
    return NULL;
}
