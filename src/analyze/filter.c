#include "analyze/filter.h"

#include "base/number.h"
#include "model/merge.h"

#include <stdlib.h>

enum verdict { IS_ALLOCATOR = 1, IS_FOCUSED = 2, IS_IGNORED = 4 };

/* What holds for the stack from the root down to a node. */
struct step {
    uint32_t merged; /* the node that it has become */
    bool is_focused;
};

struct sifting {
    msprint_profile *profile;
    const struct filter *filter;
    struct catalog catalog;
    uint8_t *verdicts;  /* by label */
    struct step *steps; /* by depth */
    uint64_t most_untested;
};

static msprint_error *sift_nodes(struct sifting *work, const msprint_node *root,
                                 struct merge *merge)
{
    uint64_t untested = 0;
    work->steps[0] = (struct step){MERGE_ROOT, !work->filter->focus};
    if (work->steps[0].is_focused)
        merge_charge(merge, MERGE_ROOT, node_own_bytes(root));
    for (const msprint_node *node = root + 1; node < root + root->span;) {
        const struct frame *frame = &work->catalog.entries[node->label].frame;
        uint8_t verdict = work->verdicts[node->label];
        struct step step = work->steps[node->depth - 1];
        step.is_focused = step.is_focused || (verdict & IS_FOCUSED);
        if (frame->is_lump && !step.is_focused)
            untested += node->bytes;
        if ((verdict & IS_IGNORED) || (node->span == 1 && !step.is_focused)) {
            node += node->span;
            continue;
        }
        if (verdict & IS_ALLOCATOR)
            step.merged = MERGE_ROOT;
        else
            TRY(merge_descend(merge, &step.merged, node, frame->places));
        uint64_t own = node_own_bytes(node);
        if (step.is_focused && (own || node->span == 1))
            merge_charge(merge, step.merged, own);
        work->steps[node++->depth] = step;
    }
    work->most_untested = untested > work->most_untested ? untested : work->most_untested;
    return NULL;
}

static msprint_error *sift_tree(struct sifting *work, struct tree *tree)
{
    struct merge merge;
    msprint_node *nodes = NULL;
    msprint_error *error = merge_init(&merge, tree->nodes);
    error = error ? error : sift_nodes(work, tree->nodes, &merge);
    error = error ? error : merge_finish(&merge, &work->profile->labels, &nodes);
    merge_deinit(&merge);
    if (!error) {
        free(tree->nodes);
        tree->nodes = nodes;
    }
    return error;
}

static msprint_error *sift_trees(struct sifting *work)
{
    const struct filter *filter = work->filter;
    msprint_profile *profile = work->profile;
    for (size_t i = 0; i < work->catalog.count; i++) {
        const struct catalog_entry *entry = &work->catalog.entries[i];
        work->verdicts[i] = (uint8_t)(patterns_match(filter->allocators, entry) * IS_ALLOCATOR |
                                      patterns_match(filter->focus, entry) * IS_FOCUSED |
                                      patterns_match(filter->ignore, entry) * IS_IGNORED);
    }
    for (size_t i = 0; i < profile->tree_count; i++)
        TRY(sift_tree(work, &profile->trees[i]));
    profile->is_filtered = filter->focus || filter->ignore;
    if (!work->most_untested)
        return NULL;
    return warnings_add(&profile->warnings, profile_name(profile),
                        "--focus left out up to %s B of a tree that lie in lumps and may belong; "
                        "run Massif with --threshold=0 to be exact",
                        number_grouped(work->most_untested).string);
}

msprint_error *filter_apply(const struct filter *filter, msprint_profile *profile)
{
    struct sifting work = {.profile = profile, .filter = filter};
    TRY(catalog_init(&work.catalog, profile));
    work.verdicts = calloc(work.catalog.count + 1, sizeof *work.verdicts);
    work.steps = calloc(LIMIT_DEPTH + 1, sizeof *work.steps);
    msprint_error *error = work.verdicts && work.steps ? sift_trees(&work) : error_no_memory();
    free(work.verdicts);
    free(work.steps);
    catalog_deinit(&work.catalog);
    return error;
}
