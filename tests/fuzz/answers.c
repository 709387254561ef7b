/* Any profile through the names, the filters and the owners: no byte may be lost or made up. */
#include "analyze/growth.h"
#include "support/exercise.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(msprint_error *error)
{
    if (error)
        abort();
}

static void check_sums(struct view *view)
{
    struct ranking ranking = {0};
    for (size_t i = 0; i < view->selection->tree_count; i++) {
        const struct view_tree *tree = &view->trees[i];
        require(ranking_fill(&ranking, view, tree, (struct call_shape){0}));
        uint64_t sum = tree->unattributed;
        for (size_t row = 0; row < ranking.rows.count; row++)
            sum += ranking.rows.list[row].amount;
        if (sum != tree->total)
            abort();
        require(ranking_fill(&ranking, view, tree, (struct call_shape){.start = FROM_ALL_FRAMES}));
    }
    ranking_deinit(&ranking);
}

static void analyze(struct selection *selection, enum granularity granularity)
{
    struct view view;
    struct growth growth = {0};
    view_init(&view, selection, &(struct owner_rules){.naming.granularity = granularity});
    require(growth_init(&growth, &view));
    check_sums(&view);
    growth_deinit(&growth);
    view_deinit(&view);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct selection_options ways[2];
    if (!ways[1].filter.allocators) {
        require(patterns_add(&ways[1].filter.allocators, "alloc-fn", "xmalloc|load", true));
        require(patterns_add(&ways[1].filter.focus, "focus", "a", false));
    }
    msprint_profile *profile;
    struct selection selection = {0};
    struct read_options options = {.salvage = true};
    msprint_error *error = load_text((struct text){(const char *)data, size}, options, &profile);
    error = error ? error : selection_init(&selection, profile, &ways[size % 2]);
    if (!error)
        analyze(&selection, (enum granularity)(size / 2 % 4));
    error_destroy(error);
    selection_deinit(&selection);
    profile_destroy(profile);
    return 0;
}
