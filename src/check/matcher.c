/*
 * Valgrind names an inlined Cache::put only "put", and a limit on the one must hold the other. So a
 * frame with a bare name matches too if a method that matches has that name, file and line.
 */
#include "check/matcher.h"

#include <stdlib.h>

struct method_key {
    uint64_t line;
    uint64_t file_number;
    char name[48];
};

static struct method_key key_of(const struct frame *frame)
{
    struct method_key key = {frame->line, frame->file_number, ""};
    struct text name = text_from(frame->name, text_find_last(frame->name, ':') + 1);
    memcpy(key.name, name.data, text_upto(name, sizeof key.name).length);
    return key;
}

static int compare_keys(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct method_key));
}

msprint_error *owner_matcher_init(struct owner_matcher *matcher, struct pattern *pattern,
                                  const struct frames *frames)
{
    matcher->pattern = pattern;
    if (!(matcher->methods = calloc(frames->count + 1, sizeof *matcher->methods)))
        return error_no_memory();
    for (const struct frame *frame = frames->list; frame < frames->list + frames->count; frame++)
        if (frame->line && text_contains(frame->name, TEXT("::")) &&
            pattern_is_found_in(pattern, frame->name))
            matcher->methods[matcher->method_count++] = key_of(frame);
    qsort(matcher->methods, matcher->method_count, sizeof *matcher->methods, compare_keys);
    return NULL;
}

void owner_matcher_deinit(struct owner_matcher *matcher)
{
    free(matcher->methods);
    free(matcher->by_site);
}

static bool is_inlined_method(const struct owner_matcher *matcher, const struct frame *frame)
{
    if (!matcher->method_count || text_contains(frame->name, TEXT("::")))
        return false;
    struct method_key key = key_of(frame);
    return bsearch(&key, matcher->methods, matcher->method_count, sizeof key, compare_keys);
}

static bool site_matches(struct owner_matcher *matcher, const struct view *view, uint32_t number)
{
    const struct site *site = &view->sites.list[number];
    if (!matcher->by_site[number]) {
        bool is_method = is_inlined_method(matcher, site->frame);
        if (is_method)
            matcher->pattern->has_matched = true;
        matcher->by_site[number] =
            is_method || patterns_match(matcher->pattern, site->frame, site->name) ? 2 : 1;
    }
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
