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

static void check_sums(struct selection *selection, struct owners *owners)
{
    struct tree tree = {0};
    struct attribution attribution = {0};
    for (size_t i = 0; i < selection->tree_count; i++) {
        require(selection_read(selection, &selection->detailed[i], &tree));
        require(attribution_to_owners(&attribution, owners, tree.nodes));
        uint64_t sum = attribution.unattributed;
        for (size_t row = 0; row < attribution.count; row++)
            sum += attribution.shares[row].bytes;
        if (sum != attribution.total)
            abort();
        require(attribution_to_frames(&attribution, owners, tree.nodes));
    }
    attribution_deinit(&attribution);
    tree_deinit(&tree);
}

static void analyze(struct selection *selection, enum grain grain)
{
    struct owner_series series;
    struct growth growth;
    require(owner_series_init(&series, selection, &(struct owner_rules){.naming.grain = grain}));
    check_sums(selection, &series.owners);
    require(growth_find(&series, &growth));
    free(growth.rows);
    owner_series_deinit(&series);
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
        analyze(&selection, (enum grain)(size / 2 % 4));
    error_destroy(error);
    selection_deinit(&selection);
    profile_destroy(profile);
    return 0;
}
