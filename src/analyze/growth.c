/*
 * A leak often shares its constructor with a large data set, and drowns in their sum. So each call
 * path is tested by itself (analyze/trend.h). Paths nest, and are taken from the longest in: a path
 * that grows replaces those that extend it if they are nearly all of it, so that it names them more
 * briefly, or if they explain less than half of its rise. An owner's sum is the shortest of all.
 */
#include "analyze/growth.h"

#include "analyze/trend.h"
#include "base/number.h"

#include <stdlib.h>

#define NEARLY_ALL 0.9

/* Of a path or an owner: the paths that were chosen at or beyond it. */
struct finding {
    uint64_t rise;
    uint64_t size;
    uint64_t most_uneven; /* the largest rise of an extension that does not grow */
    uint32_t count;
    uint32_t best; /* the extension by one frame that rises most, or else is largest */
    uint64_t best_rise;
    uint64_t best_size;
    bool is_chosen;
    bool is_covered; /* a shorter path, or the owner's sum, was chosen */
};

static uint64_t size_at_end(const struct sightings *all, uint32_t subject, size_t last_tree)
{
    size_t at = all->starts[subject + 1];
    while (at > all->starts[subject] && all->list[at - 1].tree > last_tree)
        at--;
    return at > all->starts[subject] ? all->list[at - 1].bytes : 0;
}

static void weigh(const struct owner_series *series, const struct sightings *all, uint32_t subject,
                  struct trend_window window, struct finding *finding)
{
    struct trend trend = trend_find(series, all, subject, window);
    uint64_t rise = trend.shape == TREND_NONE ? 0 : trend.rise;
    /* A step, a cache and a tooth can add up to what looks like a slope. */
    if (finding->most_uneven > rise / 4)
        rise = 0;
    if (trend.shape == TREND_NONE && !finding->count)
        finding->most_uneven = number_max(finding->most_uneven, trend.rise);
    /* The index of a cache doubles too, so an array that is the lesser part of a rise does not
     * count. */
    if (trend.shape == TREND_DOUBLING && all == &series->of_paths) {
        uint32_t owner = series->paths[subject].owner;
        uint64_t before = size_at_end(&series->of_owners, owner, window.first);
        rise =
            size_at_end(&series->of_owners, owner, window.last) / 2 > before / 2 + rise ? 0 : rise;
    }
    uint64_t size = size_at_end(all, subject, window.last);
    finding->is_chosen =
        rise && (finding->rise < rise / 2 || (double)finding->size >= (double)size * NEARLY_ALL);
    if (!finding->is_chosen)
        return;
    finding->rise = rise;
    finding->size = size;
    finding->count = 1;
}

static void weigh_paths(const struct owner_series *series, struct trend_window window,
                        struct finding *paths, struct finding *owners)
{
    for (uint32_t number = (uint32_t)series->path_count; number--;) {
        const struct owned_path *path = &series->paths[number];
        if (!path->latest)
            continue;
        struct finding *finding = &paths[number];
        struct finding *parent = path->parent ? &paths[path->parent] : &owners[path->owner];
        uint64_t size = size_at_end(&series->of_paths, number, window.last);
        weigh(series, &series->of_paths, number, window, finding);
        parent->rise = number_add_saturating(parent->rise, finding->rise);
        parent->size = number_add_saturating(parent->size, finding->size);
        parent->most_uneven = number_max(parent->most_uneven, finding->most_uneven);
        parent->count += finding->count;
        if (finding->rise > parent->best_rise ||
            (finding->rise == parent->best_rise && size >= parent->best_size)) {
            parent->best = number;
            parent->best_rise = finding->rise;
            parent->best_size = size;
        }
    }
}

static struct symbol symbol_of_path(const struct owner_series *series, uint32_t path)
{
    return symbol_of_frame(&series->selection->frames.list[series->paths[path].frame],
                           series->owners.rules.naming.full_names);
}

/* The caller is the first frame that a person can open, from where the chosen path ends. */
static struct grower describe(const struct owner_series *series, uint32_t owner,
                              const struct finding *paths, const struct finding *whole)
{
    struct grower grower = {.number = owner,
                            .owner = series->symbols[owner],
                            .via = TEXT(""),
                            .caller = SYMBOL_NAMED(""),
                            .growth = whole->rise};
    bool needs_caller = !whole->is_chosen && !paths[whole->best].is_chosen;
    bool is_past_end = false;
    for (uint32_t number = whole->best; number; number = paths[number].best) {
        const struct owned_path *path = &series->paths[number];
        is_past_end |= paths[number].is_chosen;
        if (needs_caller && is_past_end && path->is_users &&
            !series->selection->frames.list[path->frame].is_nameless) {
            grower.caller = symbol_of_path(series, number);
            needs_caller = false;
        }
        grower.owner.line = path->line;
        grower.via = path->via;
        grower.deepest_path = number;
    }
    return grower;
}

static int compare_growers(const void *left, const void *right)
{
    const struct grower *a = left;
    const struct grower *b = right;
    return a->growth != b->growth ? number_compare(b->growth, a->growth)
                                  : symbol_compare(&a->owner, &b->owner);
}

/* The rows' lists of paths follow them in the same block. An owner's best becomes its row. */
static msprint_error *make_rows(const struct owner_series *series, struct finding *paths,
                                struct finding *owners, struct growth *growth)
{
    size_t row_count = 0;
    for (uint32_t owner = 0; owner < series->owner_count; owner++)
        row_count += owners[owner].count > 0;
    growth->rows =
        malloc((row_count + 1) * sizeof *growth->rows + series->path_count * sizeof(uint32_t));
    if (!growth->rows)
        return error_no_memory();
    uint32_t *lists = (uint32_t *)(growth->rows + row_count);
    for (uint32_t owner = 0; owner < series->owner_count; owner++) {
        if (!owners[owner].count)
            continue;
        struct grower *row = &growth->rows[growth->count];
        *row = describe(series, owner, paths, &owners[owner]);
        row->rate = (double)row->growth / (double)(growth->to - growth->from);
        row->paths = lists;
        lists += owners[owner].is_chosen ? 0 : owners[owner].count;
        owners[owner].best = (uint32_t)growth->count++;
    }
    for (uint32_t number = 0; number < series->path_count; number++) {
        const struct owned_path *path = &series->paths[number];
        if (!path->latest)
            continue;
        const struct finding *parent = path->parent ? &paths[path->parent] : &owners[path->owner];
        paths[number].is_covered = parent->is_covered || parent->is_chosen;
        if (paths[number].is_chosen && !paths[number].is_covered) {
            struct grower *row = &growth->rows[owners[path->owner].best];
            ((uint32_t *)row->paths)[row->path_count++] = number;
        }
    }
    qsort(growth->rows, growth->count, sizeof *growth->rows, compare_growers);
    return NULL;
}

static void measure_between(const struct snapshot *first, const struct snapshot *last,
                            struct growth *growth)
{
    *growth = (struct growth){.from = first->time,
                              .to = last->time,
                              .heap = {first->heap, last->heap},
                              .stacks = {first->stacks, last->stacks}};
}

msprint_error *growth_find(const struct owner_series *series, struct growth *growth)
{
    const struct selection *selection = series->selection;
    struct trend_window window;
    if (!trend_choose_window(selection, &window)) {
        const struct snapshot *last = &selection->snapshots[selection->snapshot_count - 1];
        const struct snapshot *first = selection->snapshots;
        while (first + 1 < last && first[1].time <= selection->snapshots->time / 2 + last->time / 2)
            first++;
        measure_between(first, last, growth);
        return NULL;
    }
    measure_between(&selection->detailed[window.first], &selection->detailed[window.last], growth);
    growth->has_enough_trees = true;
    growth->first_tree = window.first;
    growth->trees_fitted = window.last - window.first + 1;
    struct finding *paths = calloc(series->path_count + series->owner_count + 1, sizeof *paths);
    if (!paths)
        return error_no_memory();
    struct finding *owners = paths + series->path_count;
    weigh_paths(series, window, paths, owners);
    for (uint32_t owner = 0; owner < series->owner_count; owner++)
        weigh(series, &series->of_owners, owner, window, &owners[owner]);
    msprint_error *error = make_rows(series, paths, owners, growth);
    free(paths);
    return error;
}

bool grower_bytes(const struct owner_series *series, const struct grower *grower, size_t tree,
                  uint64_t *bytes)
{
    if (!grower->path_count)
        return owner_series_bytes(series, grower->number, tree, bytes);
    *bytes = 0;
    for (size_t i = 0; i < grower->path_count; i++) {
        const struct sighting *found = sightings_find(&series->of_paths, grower->paths[i], tree);
        *bytes += found ? found->bytes : 0;
    }
    return *bytes || !series->trees[tree].bytes;
}

bool grower_is_offset(const struct owner_series *series, const struct growth *growth,
                      const struct grower *grower)
{
    uint64_t least = UINT64_MAX;
    uint64_t most = 0;
    for (size_t i = 0; i < growth->trees_fitted; i++) {
        uint64_t bytes;
        owner_series_bytes(series, grower->number, growth->first_tree + i, &bytes);
        least = number_min(least, bytes);
        most = number_max(most, bytes);
    }
    return most - least < grower->growth / 2;
}

msprint_error *grower_stack(const struct owner_series *series, const struct grower *grower,
                            struct call_stack *stack)
{
    size_t start = stack->count;
    for (uint32_t path = grower->deepest_path; path; path = series->paths[path].parent)
        TRY(call_stack_add(stack,
                           (struct stack_frame){symbol_of_path(series, path),
                                                size_at_end(&series->of_paths, path, SIZE_MAX), 0,
                                                series->paths[path].is_users}));
    for (size_t low = start, high = stack->count; low + 1 < high; low++, high--) {
        struct stack_frame outer = stack->calls[low];
        stack->calls[low] = stack->calls[high - 1];
        stack->calls[high - 1] = outer;
    }
    return NULL;
}
