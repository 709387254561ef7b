/* The call paths of a whole run, and what each holds in each tree. */
#ifndef ANALYZE_HISTORY_H
#define ANALYZE_HISTORY_H

#include "analyze/call_tree.h"

/* Start from {0}. Must not move once filled. */
struct history {
    struct view *view;
    /*
     * EXACT_PATHS, over one sample for each stack, which has the most that it ever holds. So a
     * node's amount is only an upper bound on its size in any tree.
     */
    struct call_tree paths;
    struct samples peaks;

    /* The samples of all trees by stack; those of one run from its start to the next one's. */
    size_t *starts;
    uint32_t *trees;
    uint64_t *amounts;

    struct history_sum *sum;
};

/* Reads every tree of the view. */
msprint_error *history_fill(struct history *history, struct view *view);
void history_deinit(struct history *history);

/*
 * What some nodes of the paths, none of which is below another, hold together in each tree. The
 * array lasts until the next call. The time taken follows their samples, not the number of trees.
 */
const uint64_t *history_sizes(const struct history *history, const uint32_t *nodes, size_t count);
/* Replaces the samples with those that such nodes have in one tree. */
msprint_error *history_samples(const struct history *history, const uint32_t *nodes, size_t count,
                               size_t tree, struct samples *samples);
/* The last tree in which those sizes are not 0; or 0. */
size_t history_last_tree(const struct history *history);

#endif
