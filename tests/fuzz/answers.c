/* Any profile through the names, the filters and the owners: no byte may be lost or made up. */
#include "analyze/growth.h"
#include "analyze/view.h"
#include "support/exercise.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(msprint_error *error)
{
    if (error)
        abort();
}

static void check_sums(const msprint_profile *profile, struct owners *owners)
{
    for (size_t tree = 0; tree < profile->tree_count; tree++) {
        struct attribution attribution;
        require(owners_attribute(owners, &profile->trees[tree], &attribution));
        uint64_t sum = attribution.unattributed;
        for (size_t i = 0; i < attribution.count; i++)
            sum += attribution.shares[i].bytes;
        if (sum != attribution.total)
            abort();
        free(attribution.shares);
        require(owners_accumulate(owners, &profile->trees[tree], &attribution));
        free(attribution.shares);
    }
}

static void analyze(const msprint_profile *profile, enum grain grain)
{
    struct owners *owners;
    struct history history;
    struct growth growth;
    require(owners_create(profile, &(struct owner_rules){.grain = grain}, &owners));
    check_sums(profile, owners);
    require(history_init(&history, profile, owners));
    require(growth_find(&history, &growth));
    free(growth.rows);
    history_deinit(&history);
    owners_destroy(owners);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct view views[2];
    if (!views[1].filter.allocators) {
        require(patterns_add(&views[1].filter.allocators, "alloc-fn", "xmalloc|load", true));
        require(patterns_add(&views[1].filter.focus, "focus", "a", false));
    }
    msprint_profile *profile;
    struct read_options options = {.salvage = true};
    msprint_error *error = load_text((struct text){(const char *)data, size}, options, &profile);
    error = error ? error : view_apply(&views[size % 2], VIEW_FOR_ANSWERS, profile);
    if (!error)
        analyze(profile, (enum grain)(size / 2 % 4));
    error_destroy(error);
    profile_destroy(profile);
    return 0;
}
