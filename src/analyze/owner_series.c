#include "analyze/owner_series.h"

#include "base/number.h"

#include <stdlib.h>

static msprint_error *record(struct owner_series *series, uint32_t index, struct tree *tree,
                             struct attribution *attribution)
{
    TRY(selection_read(series->selection, &series->selection->detailed[index], tree));
    TRY(attribution_to_owners(attribution, &series->owners, tree->nodes));
    series->owner_count = series->owners.symbols.count;
    if (!ARRAY_RESERVE(series->sightings, series->sighting_capacity,
                       series->sighting_count + attribution->count) ||
        !ARRAY_RESERVE(series->symbols, series->symbol_capacity, series->owner_count))
        return error_no_memory();
    series->trees[index] =
        (struct tree_totals){attribution->total, attribution->unattributed, tree->nodes->span};
    for (size_t i = 0; i < attribution->count; i++) {
        const struct share *share = &attribution->shares[i];
        series->symbols[share->number] = share->owner;
        series->sightings[series->sighting_count++] =
            (struct sighting){share->bytes, index, share->number};
    }
    return NULL;
}

static int compare_trees(const void *a, const void *b)
{
    return number_compare(((const struct sighting *)a)->tree, ((const struct sighting *)b)->tree);
}

/* A counting sort, which keeps each owner's sightings in the order of their trees. */
static msprint_error *group_by_owner(struct owner_series *series)
{
    size_t count = series->sighting_count;
    size_t *starts = series->starts = calloc(series->owner_count + 2, sizeof *starts);
    struct sighting *grouped = starts ? calloc(count + 1, sizeof *grouped) : NULL;
    if (!grouped)
        return error_no_memory();
    for (size_t i = 0; i < count; i++)
        starts[series->sightings[i].owner + 2]++;
    for (size_t i = 0; i < series->owner_count; i++)
        starts[i + 2] += starts[i + 1];
    for (size_t i = 0; i < count; i++)
        grouped[starts[series->sightings[i].owner + 1]++] = series->sightings[i];
    free(series->sightings);
    series->sightings = grouped;
    return NULL;
}

msprint_error *owner_series_init(struct owner_series *series, struct selection *selection,
                                 const struct owner_rules *rules)
{
    *series = (struct owner_series){
        .selection = selection, .trees = calloc(selection->tree_count + 1, sizeof *series->trees)};
    owners_init(&series->owners, &selection->frames, rules);
    struct tree tree = {0};
    struct attribution attribution = {0};
    msprint_error *error = series->trees ? NULL : error_no_memory();
    for (uint32_t index = 0; !error && index < selection->tree_count; index++)
        error = record(series, index, &tree, &attribution);
    attribution_deinit(&attribution);
    tree_deinit(&tree);
    return error ? error : group_by_owner(series);
}

void owner_series_deinit(struct owner_series *series)
{
    owners_deinit(&series->owners);
    free(series->symbols);
    free(series->sightings);
    free(series->starts);
    free(series->trees);
}

bool owner_series_bytes(const struct owner_series *series, uint32_t owner, size_t tree,
                        uint64_t *bytes)
{
    struct sighting key = {.tree = (uint32_t)tree};
    size_t start = series->starts[owner];
    const struct sighting *found =
        bsearch(&key, series->sightings + start, series->starts[owner + 1] - start, sizeof key,
                compare_trees);
    *bytes = found ? found->bytes : 0;
    return found || !series->trees[tree].unattributed;
}
