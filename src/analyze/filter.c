#include "analyze/filter.h"

#include "base/number.h"
#include "model/merge.h"

#include <stdlib.h>

enum verdict { IS_MET = 1, IS_ALLOCATOR = 2, IS_FOCUSED = 4, IS_IGNORED = 8 };

/* What holds for the stack from the root down to a node. */
struct step {
    uint32_t path;
    bool is_focused;
};

/* Even frames that other patterns take out are tested, so that no pattern seems to match nothing.
 */
static msprint_error *test_frames(const struct filter *filter, struct filtering *filtering,
                                  const struct frames *frames, const msprint_node *root)
{
    if (!ARRAY_RESERVE_ZEROED(filtering->verdicts, filtering->capacity, frames->count))
        return error_no_memory();
    for (const msprint_node *node = root + 1; node < root + root->span; node++)
        if (!filtering->verdicts[node->frame])
            filtering->verdicts[node->frame] =
                (uint8_t)(IS_MET |
                          patterns_match(filter->allocators, frames, node->frame) * IS_ALLOCATOR |
                          patterns_match(filter->focus, frames, node->frame) * IS_FOCUSED |
                          patterns_match(filter->ignore, frames, node->frame) * IS_IGNORED);
    return NULL;
}

static msprint_error *keep_stacks(struct filtering *filtering, const msprint_node *root,
                                  struct step *steps, struct merge *merge)
{
    uint64_t untested = 0;
    if (steps[0].is_focused)
        merge_charge(merge, PATH_ROOT, node_own_bytes(root));
    for (const msprint_node *node = root + 1; node < root + root->span;) {
        uint8_t verdict = filtering->verdicts[node->frame];
        struct step step = steps[node->depth - 1];
        step.is_focused = step.is_focused || (verdict & IS_FOCUSED);
        if (!step.is_focused && node_frame(node, merge->frames)->is_lump)
            untested += node->bytes;
        if ((verdict & IS_IGNORED) || (node->span == 1 && !step.is_focused)) {
            node += node->span;
            continue;
        }
        if (verdict & IS_ALLOCATOR)
            step.path = PATH_ROOT;
        else
            TRY(merge_descend(merge, &step.path, node));
        uint64_t own = node_own_bytes(node);
        if (step.is_focused && (own || node->span == 1))
            merge_charge(merge, step.path, own);
        steps[node++->depth] = step;
    }
    filtering->most_untested = number_max(filtering->most_untested, untested);
    return NULL;
}

msprint_error *filter_tree(const struct filter *filter, struct filtering *filtering,
                           struct frames *frames, struct tree *tree)
{
    TRY(test_frames(filter, filtering, frames, tree->nodes));
    struct step *steps = malloc((LIMIT_DEPTH + 1) * sizeof *steps);
    if (!steps)
        return error_no_memory();
    steps[0] = (struct step){PATH_ROOT, !filter->focus};
    struct merge merge;
    msprint_error *error = merge_init(&merge, frames, tree->nodes->frame);
    error = error ? error : keep_stacks(filtering, tree->nodes, steps, &merge);
    error = error ? error : merge_finish(&merge, tree);
    merge_deinit(&merge);
    free(steps);
    return error;
}

msprint_error *filter_warn(const struct filter *filter, struct warnings *warnings)
{
    TRY(patterns_warn(filter->allocators, warnings));
    TRY(patterns_warn(filter->focus, warnings));
    return patterns_warn(filter->ignore, warnings);
}

msprint_error *filtering_warn(struct filtering *filtering, const char *file,
                              struct warnings *warnings)
{
    uint64_t untested = filtering->most_untested;
    filtering->most_untested = 0;
    if (!untested)
        return NULL;
    return warnings_add(warnings, file,
                        "--focus left out up to %s B of a tree that lie in lumps and may belong; "
                        "run Massif with --threshold=0 to be exact",
                        number_grouped(untested).string);
}

void filtering_deinit(struct filtering *filtering)
{
    free(filtering->verdicts);
}
