/* --alloc-fn, --focus and --ignore: they choose among a tree's stacks, and leave the totals alone.
 */
#ifndef ANALYZE_FILTER_H
#define ANALYZE_FILTER_H

#include "analyze/pattern.h"
#include "model/tree.h"

struct filter {
    struct pattern *allocators;
    struct pattern *focus;
    struct pattern *ignore;
};

static inline bool filter_is_active(const struct filter *filter)
{
    return filter->allocators || filter->focus || filter->ignore;
}

/* What one filter has learnt of one table of frames. Start from {0}. */
struct filtering {
    uint8_t *verdicts; /* by frame; 0 until it is met */
    size_t capacity;
    uint64_t most_untested;  /* bytes of a tree, in lumps that --focus cannot see into */
    uint64_t far_cut_bytes;  /* of the largest stack that --alloc-fn cut far from the allocator */
    struct buffer far_cut;   /* its names, from the match inward */
    struct intern innermost; /* a few of the names nearest the allocator */
    struct intern similar;   /* a few that hold a match of --alloc-fn, but are not one */
};

/* No node's children may sum to more than it has. The table must be a copy. */
msprint_error *filter_tree(const struct filter *filter, struct filtering *filtering,
                           struct frames *frames, struct tree *tree);
/* Warns once of what could not be tested. */
msprint_error *filtering_warn(struct filtering *filtering, const char *file,
                              struct warnings *warnings);
/* Warns once of each pattern that has matched nothing, with names from the filtering if not NULL.
 */
msprint_error *filter_warn(const struct filter *filter, const struct filtering *filtering,
                           struct warnings *warnings);
void filtering_deinit(struct filtering *filtering);

#endif
