/*
 * A leak often shares its constructor with a large data set, and drowns in their sum. So each call
 * path is tested by itself (analyze/trend.h). Paths nest, and are taken from the longest in: a path
 * that grows replaces those that extend it if they are nearly all of it, so that it names them more
 * briefly, or if they explain less than half of its rise. An owner's sum is the shortest of all.
 */
#include "analyze/growth.h"

#include "analyze/slices.h"
#include "analyze/trend.h"

#include <stdlib.h>

#define NEARLY_ALL 0.9
/* A path is followed while it may hold one of so many parts of the largest heap. */
enum { LEAST_PART = 2000 };

/* Of a path or an owner: the paths that were chosen at or beyond it. */
struct finding {
    uint64_t rise;
    uint64_t size;
    uint64_t most_uneven; /* the largest rise of an extension that does not grow */
    uint32_t count;
    uint32_t best; /* the extension by one frame that rises most, or else is largest */
    uint64_t own_size;
    struct trend trend;
    bool is_chosen;
};

static bool is_followed(const struct call_tree *paths, uint32_t node, uint64_t most_heap)
{
    return call_is_code(paths->nodes[node].key) &&
           call_amount(paths, node) > most_heap / LEAST_PART;
}

static void weigh(const struct growth *growth, uint32_t node, uint64_t most_heap,
                  struct finding *findings)
{
    const struct call_tree *paths = &growth->history.paths;
    struct finding *finding = &findings[node];
    if (paths->nodes[node].child_count == 1 && finding->best) {
        finding->trend = findings[finding->best].trend;
        finding->own_size = findings[finding->best].own_size;
    } else {
        const uint64_t *sizes = history_sizes(&growth->history, &node, 1);
        finding->trend =
            trend_find(growth->history.view, sizes,
                       (struct trend_window){growth->first_tree, growth->last_tree}, most_heap);
        for (size_t tree = growth->first_tree; tree <= growth->last_tree; tree++)
            finding->own_size = sizes[tree] ? sizes[tree] : finding->own_size;
    }
    uint64_t rise = finding->trend.is_steady ? finding->trend.rise : 0;
    if (finding->most_uneven > rise / 4)
        rise = 0;
    if (!finding->trend.is_steady && !finding->count)
        finding->most_uneven = number_max(finding->most_uneven, finding->trend.rise);
    finding->is_chosen = rise && (finding->rise < rise / 2 ||
                                  (double)finding->size >= (double)finding->own_size * NEARLY_ALL);
    if (finding->is_chosen) {
        finding->rise = rise;
        finding->size = finding->own_size;
        finding->count = 1;
    }
    struct finding *parent = &findings[paths->nodes[node].parent];
    const struct finding *best = &findings[parent->best];
    if (!parent->best || finding->rise > best->rise ||
        (finding->rise == best->rise && finding->own_size >= best->own_size))
        parent->best = node;
    parent->rise = number_add_saturating(parent->rise, finding->rise);
    parent->size = number_add_saturating(parent->size, finding->size);
    parent->most_uneven = number_max(parent->most_uneven, finding->most_uneven);
    parent->count += finding->count;
}

static msprint_error *describe(struct growth *growth, uint32_t owner,
                               const struct finding *findings, struct grower *row)
{
    struct call_tree *paths = &growth->history.paths;
    struct view *view = growth->history.view;
    uint32_t via = findings[owner].best;
    const struct view_stack *stack;
    *row = (struct grower){.number = paths->nodes[owner].key,
                           .caller = SYMBOL_NAMED(""),
                           .growth = findings[owner].rise,
                           .deepest_path = owner};
    TRY(call_heaviest_via(paths, via ? via : owner, &stack));
    TRY(view_via(view, stack, &row->via));
    row->owner = symbols_place(&view->symbols, row->number, stack->owner_site);
    bool needs_caller = !findings[owner].is_chosen && !findings[via].is_chosen;
    bool is_past_end = false;
    for (uint32_t node = via; node; node = findings[node].best) {
        const struct site *site = &view->sites.list[paths->nodes[node].site];
        is_past_end |= findings[node].is_chosen;
        if (needs_caller && is_past_end && site->is_users && !site->frame->is_nameless) {
            row->caller = call_symbol(paths, node);
            needs_caller = false;
        }
        row->deepest_path = node;
    }
    return NULL;
}

static int compare_growers(const void *left, const void *right)
{
    const struct grower *a = left;
    const struct grower *b = right;
    return a->growth != b->growth ? number_compare(b->growth, a->growth)
                                  : symbol_compare(&a->owner, &b->owner);
}

static msprint_error *make_rows(struct growth *growth, const struct finding *findings)
{
    const struct call_tree *paths = &growth->history.paths;
    growth->rows = calloc((size_t)findings->count + 1, sizeof *growth->rows);
    uint32_t *next = growth->paths = calloc((size_t)findings->count + 1, sizeof *next);
    if (!growth->rows || !next)
        return error_no_memory();
    for (uint32_t node = call_next(paths, CALL_ROOT, true); node;
         node = call_next(paths, node, findings[node].count && !findings[node].is_chosen)) {
        if (paths->nodes[node].depth == 1 && findings[node].count) {
            TRY(describe(growth, node, findings, &growth->rows[growth->count]));
            growth->rows[growth->count++].paths = next;
        }
        if (findings[node].is_chosen) {
            growth->rows[growth->count - 1].path_count++;
            *next++ = node;
        }
    }
    qsort(growth->rows, growth->count, sizeof *growth->rows, compare_growers);
    return NULL;
}

static void measure_between(const struct snapshot *first, const struct snapshot *last,
                            struct growth *growth)
{
    growth->from = first->time;
    growth->to = last->time;
    growth->heap[OLD] = first->heap;
    growth->heap[NEW] = last->heap;
    growth->stacks[OLD] = first->stacks;
    growth->stacks[NEW] = last->stacks;
}

msprint_error *growth_init(struct growth *growth, struct view *view)
{
    const struct selection *selection = view->selection;
    struct call_tree *paths = &growth->history.paths;
    struct trend_window window;
    TRY(history_fill(&growth->history, view));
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
    growth->last_tree = window.last;
    uint64_t most_heap = 0;
    for (size_t i = 0; i < selection->tree_count; i++)
        most_heap = number_max(most_heap, selection->detailed[i].heap);
    for (uint32_t node = 1; node < paths->count; node++)
        if (is_followed(paths, node, most_heap))
            TRY(call_tree_expand(paths, node));
    struct finding *findings = calloc(paths->count, sizeof *findings);
    if (!findings)
        return error_no_memory();
    for (uint32_t node = (uint32_t)paths->count; --node;)
        if (is_followed(paths, node, most_heap))
            weigh(growth, node, most_heap, findings);
    msprint_error *error = make_rows(growth, findings);
    free(findings);
    return error;
}

void growth_deinit(struct growth *growth)
{
    history_deinit(&growth->history);
    free(growth->rows);
    free(growth->paths);
    *growth = (struct growth){0};
}

void growth_slice(const struct growth *growth, const uint64_t *sizes, uint64_t *values,
                  size_t count)
{
    const struct selection *selection = growth->history.view->selection;
    struct slices slices = {.values = values,
                            .count = count,
                            .start = selection->snapshots->time,
                            .end = selection->detailed[selection->tree_count - 1].time};
    for (size_t tree = 0; tree < selection->tree_count; tree++)
        if (growth_knows_size(growth, sizes, tree))
            slices_add(&slices, selection->detailed[tree].time, sizes[tree]);
    slices_end(&slices);
}

bool grower_is_offset(const struct growth *growth, const struct grower *grower)
{
    uint32_t owner = call_find(&growth->history.paths, CALL_ROOT, grower->number);
    const uint64_t *sizes = history_sizes(&growth->history, &owner, 1);
    uint64_t least = UINT64_MAX;
    uint64_t most = 0;
    for (size_t tree = growth->first_tree; tree <= growth->last_tree; tree++) {
        least = number_min(least, sizes[tree]);
        most = number_max(most, sizes[tree]);
    }
    return most - least < grower->growth / 2;
}

msprint_error *grower_path(const struct growth *growth, const struct grower *grower,
                           struct call_path *path)
{
    const struct call_tree *paths = &growth->history.paths;
    size_t start = path->length;
    for (uint32_t node = grower->deepest_path; paths->nodes[node].depth > 1;
         node = paths->nodes[node].parent) {
        const uint64_t *sizes = history_sizes(&growth->history, &node, 1);
        size_t last = growth->history.view->selection->tree_count - 1;
        while (last && !sizes[last])
            last--;
        TRY(call_path_add(path, paths, node));
        path->frames[path->length - 1].amount = sizes[last];
    }
    for (size_t low = start, high = path->length; low + 1 < high; low++, high--) {
        struct path_frame outer = path->frames[low];
        path->frames[low] = path->frames[high - 1];
        path->frames[high - 1] = outer;
    }
    return NULL;
}
