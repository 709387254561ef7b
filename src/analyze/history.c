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

/* A counting sort, which keeps each owner's sightings in the order of their trees. */
static msprint_error *group_by_owner(struct history *history, size_t count)
{
    size_t *starts = history->starts = calloc(history->owner_count + 2, sizeof *starts);
    struct sighting *grouped = starts ? calloc(count + 1, sizeof *grouped) : NULL;
    if (!grouped)
        return error_no_memory();
    for (size_t i = 0; i < count; i++)
        starts[history->sightings[i].owner + 2]++;
    for (size_t i = 0; i < history->owner_count; i++)
        starts[i + 2] += starts[i + 1];
    for (size_t i = 0; i < count; i++)
        grouped[starts[history->sightings[i].owner + 1]++] = history->sightings[i];
    free(history->sightings);
    history->sightings = grouped;
    return NULL;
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
        TRY(owners_tally(owners, &profile->trees[tree], &attribution));
        history->owner_count = owners_count(owners);
        msprint_error *error = record(history, &recording, tree, &attribution);
        free(attribution.shares);
        TRY(error);
    }
    return group_by_owner(history, recording.sighting_count);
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
