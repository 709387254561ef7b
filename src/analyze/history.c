#include "analyze/history.h"

#include "base/number.h"

#include <stdlib.h>

struct recording {
    size_t sighting_count;
    size_t sighting_capacity;
    size_t owner_capacity;
};

static msprint_error *record(struct history *history, struct recording *recording, size_t tree,
                             const struct attribution *attribution)
{
    if (!ARRAY_RESERVE(history->sightings, recording->sighting_capacity,
                       recording->sighting_count + attribution->count + 1) ||
        !ARRAY_RESERVE(history->owners, recording->owner_capacity, history->owner_count))
        return error_no_memory();
    history->unattributed[tree] = attribution->unattributed;
    for (size_t i = 0; i < attribution->count; i++) {
        const struct share *share = &attribution->shares[i];
        history->owners[share->number] = share->owner;
        history->sightings[recording->sighting_count++] =
            (struct sighting){share->bytes, (uint32_t)tree, share->number};
    }
    return NULL;
}

static int compare_trees(const void *a, const void *b)
{
    return number_compare(((const struct sighting *)a)->tree, ((const struct sighting *)b)->tree);
}

static int compare_sightings(const void *a, const void *b)
{
    int order =
        number_compare(((const struct sighting *)a)->owner, ((const struct sighting *)b)->owner);
    return order ? order : compare_trees(a, b);
}

msprint_error *history_init(struct history *history, const msprint_profile *profile,
                            struct owners *owners)
{
    *history = (struct history){.profile = profile,
                                .unattributed = calloc(profile->tree_count + 1, sizeof(uint64_t))};
    if (!history->unattributed)
        return error_no_memory();
    struct recording recording = {0};
    for (size_t tree = 0; tree < profile->tree_count; tree++) {
        struct attribution attribution;
        TRY(owners_attribute(owners, &profile->trees[tree], &attribution));
        history->owner_count = owners_count(owners);
        msprint_error *error = record(history, &recording, tree, &attribution);
        free(attribution.shares);
        TRY(error);
    }
    history->starts = calloc(history->owner_count + 1, sizeof *history->starts);
    if (!history->starts)
        return error_no_memory();
    if (recording.sighting_count)
        qsort(history->sightings, recording.sighting_count, sizeof *history->sightings,
              compare_sightings);
    for (size_t i = 0; i < recording.sighting_count; i++)
        history->starts[history->sightings[i].owner + 1]++;
    for (size_t i = 0; i < history->owner_count; i++)
        history->starts[i + 1] += history->starts[i];
    return NULL;
}

void history_deinit(struct history *history)
{
    free(history->owners);
    free(history->sightings);
    free(history->starts);
    free(history->unattributed);
}

bool history_bytes(const struct history *history, uint32_t owner, size_t tree, uint64_t *bytes)
{
    struct sighting key = {.tree = (uint32_t)tree};
    size_t start = history->starts[owner];
    const struct sighting *found =
        bsearch(&key, history->sightings + start, history->starts[owner + 1] - start, sizeof key,
                compare_trees);
    *bytes = found ? found->bytes : 0;
    return found || !history->unattributed[tree];
}
