/*
 * The owners with the most bytes get a band each. At a snapshot with a tree the bands are measured.
 * Between two trees they are estimated, and after the last they are carried on; they always sum to
 * the heap that Massif recorded there.
 */
#include "analyze/bands.h"

#include "model/downsample.h"

#include <stdlib.h>

enum { MOST_POINTS = 2000 }; /* twice what Massif writes at most */

/* Takes up to wanted from *left. */
static uint64_t take(uint64_t *left, uint64_t wanted)
{
    uint64_t taken = number_min(*left, wanted);
    *left -= taken;
    return taken;
}

static msprint_error *choose_points(struct timeline *timeline, const struct view_tree *chosen)
{
    const struct selection *selection = timeline->view->selection;
    size_t count = selection->snapshot_count;
    timeline->points = calloc(MOST_POINTS, sizeof *timeline->points);
    bool *keep = timeline->points ? calloc(count, sizeof *keep) : NULL;
    if (!keep)
        return error_no_memory();
    downsample_choose(selection->snapshots, count, keep);
    for (size_t i = 0; i < count; i++) {
        const struct snapshot *snapshot = &selection->snapshots[i];
        const struct snapshot *detailed = selection_detailed(selection, snapshot);
        const struct view_tree *tree =
            detailed ? &timeline->view->trees[detailed - selection->detailed] : NULL;
        if (count <= MOST_POINTS || keep[i] || (tree && tree == chosen))
            timeline->points[timeline->point_count++] =
                (struct point){.snapshot = snapshot, .tree = tree};
    }
    free(keep);
    return NULL;
}

static int compare_times(const void *left, const void *right)
{
    const struct snapshot *a = ((const struct point *)left)->snapshot;
    const struct snapshot *b = ((const struct point *)right)->snapshot;
    return a->time != b->time ? number_compare(a->time, b->time) : (a > b) - (a < b);
}

/* A profile with no timeline records every count at the peak of its bytes, so use that one. */
static const struct snapshot *peak_of(const struct selection *selection)
{
    const struct snapshot *peak = selection_peak(selection);
    for (size_t i = 0; !selection_has_timeline(selection) && i < selection->snapshot_count; i++)
        if (selection->snapshots[i].kind == SNAPSHOT_MARKED)
            peak = &selection->snapshots[i];
    return peak;
}

static void place_points(struct timeline *timeline, const struct view_tree *chosen)
{
    const struct selection *selection = timeline->view->selection;
    size_t count = timeline->point_count;
    qsort(timeline->points, count, sizeof *timeline->points, compare_times);

    const struct snapshot *peak = peak_of(selection);
    uint64_t start = timeline->points[0].snapshot->time;
    uint64_t duration = timeline->points[count - 1].snapshot->time - start;
    timeline->has_duration = duration && selection_has_timeline(selection);
    for (size_t i = 0; i < count; i++) {
        struct point *point = &timeline->points[i];
        point->position = timeline->has_duration
                              ? (double)(point->snapshot->time - start) / (double)duration
                              : ((double)i + 0.5) / (double)count;
        if (point->snapshot == peak)
            timeline->peak = point;
        if (chosen ? point->tree == chosen : point->snapshot == peak)
            timeline->chosen = point;
    }
}

/* Makes a row for each owner that the side ever has. */
static msprint_error *find_rows(const struct timeline *timeline, struct ranked_rows *rows)
{
    const struct call_tree *paths = &timeline->growth.history.paths;
    FOR_EACH_CALL (node, paths, CALL_ROOT)
        if (call_is_code(paths->nodes[node].key))
            TRY(ranked_rows_add(rows, (struct ranked_row){.symbol = call_symbol(paths, node),
                                                          .via = TEXT(""),
                                                          .node = node,
                                                          .amount = call_amount(paths, node)}));
    return NULL;
}

static uint32_t *owner_of_node(const struct timeline *timeline, uint32_t node)
{
    return &timeline->owners[timeline->growth.history.paths.nodes[node].key];
}

static void add_owner(struct bands *bands, enum side side, const struct ranked_row *row)
{
    *owner_of_node(&bands->sides[side], row->node) = (uint32_t)bands->owner_count;
    struct band_owner *owner = &bands->owners[bands->owner_count++];
    owner->symbol = row->symbol;
    owner->nodes[side] = row->node;
    owner->band = BAND_OTHER;
}

/* Lists the new side's owners, and then those of the old side that have no pair among them. */
static msprint_error *list_owners(struct bands *bands, const struct ranked_rows rows[SIDES],
                                  const struct changes *pairs)
{
    bands->owners = calloc(rows[OLD].count + rows[NEW].count + 1, sizeof *bands->owners);
    if (!bands->owners)
        return error_no_memory();
    for (size_t i = 0; i < rows[NEW].count; i++)
        add_owner(bands, NEW, &rows[NEW].list[i]);
    for (size_t i = 0; i < pairs->count_with_unchanged; i++) {
        const uint32_t *nodes = pairs->rows[i].nodes;
        if (!nodes[OLD] || !nodes[NEW])
            continue;
        uint32_t owner = *owner_of_node(&bands->sides[NEW], nodes[NEW]);
        *owner_of_node(&bands->sides[OLD], nodes[OLD]) = owner;
        bands->owners[owner].nodes[OLD] = nodes[OLD];
    }
    for (size_t i = 0; i < rows[OLD].count; i++) {
        const struct ranked_row *row = &rows[OLD].list[i];
        if (bands->owners[*owner_of_node(&bands->sides[OLD], row->node)].nodes[OLD] != row->node)
            add_owner(bands, OLD, row);
    }
    return NULL;
}

static msprint_error *find_owners(struct bands *bands)
{
    struct ranked_rows rows[SIDES] = {0};
    struct changes pairs = {0};
    msprint_error *error = find_rows(&bands->sides[NEW], &rows[NEW]);
    if (bands->first_side == OLD) {
        enum granularity granularity = bands->sides[NEW].view->rules.naming.granularity;
        error = error ? error : find_rows(&bands->sides[OLD], &rows[OLD]);
        error = error ? error : changes_find(&rows[OLD], &rows[NEW], granularity, &pairs);
    }
    error = error ? error : list_owners(bands, rows, &pairs);
    free(pairs.rows);
    free(rows[OLD].list);
    free(rows[NEW].list);
    return error;
}

/* The legend is of the chosen tree, so the owners that it has get the lines that `top` gives. */
static msprint_error *place_owners(struct bands *bands, const struct view_tree *chosen)
{
    const struct timeline *timeline = &bands->sides[NEW];
    struct call_tree calls = {0};
    msprint_error *error = call_tree_fill(&calls, timeline->view, chosen, (struct call_shape){0});
    if (!error)
        FOR_EACH_CALL (node, &calls, CALL_ROOT)
            if (call_is_code(calls.nodes[node].key) && call_amount(&calls, node))
                bands->owners[timeline->owners[calls.nodes[node].key]].symbol =
                    call_symbol(&calls, node);
    call_tree_deinit(&calls);
    return error;
}

/* What decides whether an owner gets a band, and which. */
struct candidate {
    struct band_owner *owner;
    const struct view_tree *tree; /* the last that had it */
    uint64_t size;                /* in that tree */
    uint64_t most;                /* in any tree of the side that is being ranked */
    bool is_large;                /* enough for the threshold */
    bool grows_most;
    double rank;
    double sum; /* over all trees */
};

static int compare_candidates(const void *left, const void *right)
{
    const struct candidate *a = left;
    const struct candidate *b = right;
    if (a->grows_most != b->grows_most)
        return a->grows_most ? -1 : 1;
    if (a->rank != b->rank)
        return a->rank > b->rank ? -1 : 1;
    return symbol_compare(&a->owner->symbol, &b->owner->symbol);
}

/* Adds a tree's samples to their owners. */
static void weigh_tree(const struct timeline *timeline, const struct view_tree *tree,
                       struct candidate *candidates)
{
    const struct view *view = timeline->view;
    for (size_t i = 0; i < tree->samples->length; i++) {
        const struct sample *sample = &tree->samples->list[i];
        const struct view_stack *stack = view_stack_of(view, sample);
        if (!stack || !stack->owner.is_known || sample->count != view->selection->options.count)
            continue;
        struct candidate *candidate =
            &candidates[timeline->owners[bands_owner_symbol(view, stack)]];
        candidate->size = (candidate->tree == tree ? candidate->size : 0) + sample->amount;
        candidate->tree = tree;
        candidate->most = number_max(candidate->most, candidate->size);
        candidate->sum += (double)sample->amount;
        candidate->rank += tree == timeline->chosen->tree ? (double)sample->amount : 0;
    }
}

/* An owner's rank is its largest size, plus its size in the chosen tree, which the legend shows. */
static void rank_owners(struct bands *bands, enum side side, double threshold,
                        struct candidate *candidates)
{
    const struct timeline *timeline = &bands->sides[side];
    uint64_t largest_tree = 0;
    for (size_t i = 0; i < timeline->view->selection->tree_count; i++) {
        largest_tree = number_max(largest_tree, timeline->view->trees[i].total);
        weigh_tree(timeline, &timeline->view->trees[i], candidates);
    }
    for (size_t i = 0; i < bands->owner_count; i++) {
        double most = (double)candidates[i].most;
        candidates[i].owner = &bands->owners[i];
        candidates[i].rank += most;
        candidates[i].is_large |= most > 0 && most >= (double)largest_tree * threshold / 100;
        candidates[i].most = 0;
    }
    for (size_t i = 0; i < timeline->growth.count; i++) {
        if (!call_is_code(timeline->growth.rows[i].number))
            continue;
        uint32_t owner = timeline->owners[timeline->growth.rows[i].number];
        candidates[owner].grows_most |= i == 0;
        bands->owners[owner].grows |= side == NEW;
    }
}

static void assign_bands(struct bands *bands, struct candidate *candidates)
{
    size_t count = 0;
    for (size_t i = 0; i < bands->owner_count; i++)
        if (candidates[i].is_large)
            candidates[count++] = candidates[i];
    qsort(candidates, count, sizeof *candidates, compare_candidates);

    /* Long-lived owners go below and spikes on top, so that a spike does not bend the rest. */
    count = (size_t)number_min(count, BAND_OTHER);
    for (size_t i = 0; i < count; i++) {
        candidates[i].rank = candidates[i].sum;
        candidates[i].grows_most = false;
    }
    qsort(candidates, count, sizeof *candidates, compare_candidates);
    for (size_t band = 0; band < count; band++) {
        candidates[band].owner->band = (uint8_t)band;
        bands->by_band[band] = candidates[band].owner;
    }
}

static msprint_error *choose_owners(struct bands *bands, double threshold)
{
    struct candidate *candidates = calloc(bands->owner_count + 1, sizeof *candidates);
    if (!candidates)
        return error_no_memory();
    for (enum side side = bands->first_side; side < SIDES; side++)
        rank_owners(bands, side, threshold, candidates);
    assign_bands(bands, candidates);
    free(candidates);
    return NULL;
}

/* Fills in the points that have trees. Each owner's band takes its bytes out of BAND_OTHER. */
static void measure(struct bands *bands, enum side side)
{
    const struct timeline *timeline = &bands->sides[side];
    const struct point *end = timeline->points + timeline->point_count;
    for (struct point *point = timeline->points; point < end; point++) {
        if (!point->tree)
            continue;
        point->bytes[BAND_OTHER] = number_min(point->tree->total, point->snapshot->heap);
        if (timeline->view->selection->provenance.caveats & CAVEAT_FILTERED)
            point->bytes[BAND_FILTERED] = point->snapshot->heap - point->bytes[BAND_OTHER];
    }
    for (size_t band = 0; band < BAND_OTHER && bands->by_band[band]; band++) {
        uint32_t node = bands->by_band[band]->nodes[side];
        const uint64_t *sizes = history_sizes(&timeline->growth.history, &node, node ? 1 : 0);
        for (struct point *point = timeline->points; point < end; point++)
            if (point->tree)
                point->bytes[band] =
                    take(&point->bytes[BAND_OTHER], sizes[point->tree - timeline->view->trees]);
    }
}

/* Gives each band the smaller of its two sizes, scaled down if the heap is below their sum. */
static void keep_common(struct point *point, const struct point *before, const struct point *after,
                        uint64_t *left)
{
    uint64_t sum = 0;
    for (size_t band = 0; band < BAND_UNKNOWN; band++)
        sum += number_min(before->bytes[band], after->bytes[band]);
    double scale = sum > *left ? (double)*left / (double)sum : 1;
    for (size_t band = 0; band < BAND_UNKNOWN; band++) {
        uint64_t common = number_min(before->bytes[band], after->bytes[band]);
        point->bytes[band] =
            take(left, number_min(common, number_round((double)common * scale + 1)));
    }
}

/* Raises a band toward this size, as far as the heap allows. */
static void raise_band(uint64_t *bytes, uint64_t size, uint64_t *left)
{
    *bytes += take(left, size - number_min(size, *bytes));
}

static uint64_t change_of(const struct point *before, const struct point *after, size_t band)
{
    return number_distance(before->bytes[band], after->bytes[band]);
}

/*
 * Bands move evenly from one tree to the next. Where the heap does not, the bands that change most
 * take the difference, so that a spike is drawn only while the heap shows it.
 */
static void estimate(struct point *point, const struct point *before, const struct point *after)
{
    size_t order[BAND_UNKNOWN]; /* by rising change */
    for (size_t band = 0; band < BAND_UNKNOWN; band++) {
        size_t at = band;
        for (; at && change_of(before, after, order[at - 1]) > change_of(before, after, band); at--)
            order[at] = order[at - 1];
        order[at] = band;
    }
    double length = after->position - before->position;
    double progress = length > 0 ? (point->position - before->position) / length : 0.5;
    uint64_t left = point->snapshot->heap;
    keep_common(point, before, after, &left);
    for (size_t i = 0; i < BAND_UNKNOWN; i++) {
        size_t band = order[i];
        double even =
            (double)before->bytes[band] * (1 - progress) + (double)after->bytes[band] * progress;
        raise_band(&point->bytes[band], number_round(even), &left);
    }
    for (size_t i = BAND_UNKNOWN; i--;) {
        size_t band = order[i];
        raise_band(&point->bytes[band], number_max(before->bytes[band], after->bytes[band]), &left);
    }
}

static void complete(struct timeline *timeline, struct point *point)
{
    point->bytes[BAND_UNKNOWN] = point->snapshot->heap;
    for (size_t band = 0; band < BAND_UNKNOWN; band++)
        point->bytes[BAND_UNKNOWN] -= point->bytes[band];
    point->bytes[BAND_EXTRA] = point->snapshot->extra;
    point->bytes[BAND_STACKS] = point->snapshot->stacks;
    for (size_t band = 0; band < BAND_COUNT; band++)
        timeline->most[band] = number_max(timeline->most[band], point->bytes[band]);
}

static void fill_between_trees(struct timeline *timeline)
{
    struct point *end = timeline->points + timeline->point_count;
    struct point *before = NULL;
    for (struct point *point = timeline->points; point < end; point++) {
        if (!point->tree)
            continue;
        for (struct point *between = before ? before + 1 : point; between < point; between++)
            estimate(between, before, point);
        before = point;
    }
    /* Bands that fell to nothing after the last tree would make a leak look freed. */
    for (struct point *point = before ? before + 1 : end; point < end; point++)
        estimate(point, before, before);
    for (struct point *point = timeline->points; point < end; point++)
        complete(timeline, point);
}

msprint_error *bands_init(struct bands *bands, struct view *const views[SIDES],
                          const struct view_tree *const chosen[SIDES], double threshold)
{
    bands->first_side = views[OLD] ? OLD : NEW;
    for (enum side side = bands->first_side; side < SIDES; side++) {
        struct timeline *timeline = &bands->sides[side];
        timeline->view = views[side];
        TRY(growth_init(&timeline->growth, views[side]));
        timeline->owners = calloc(views[side]->symbols.count + 1, sizeof *timeline->owners);
        if (!timeline->owners)
            return error_no_memory();
        TRY(choose_points(timeline, chosen[side]));
        place_points(timeline, chosen[side]);
    }
    TRY(find_owners(bands));
    if (chosen[NEW])
        TRY(place_owners(bands, chosen[NEW]));
    TRY(choose_owners(bands, threshold));
    for (enum side side = bands->first_side; side < SIDES; side++) {
        measure(bands, side);
        fill_between_trees(&bands->sides[side]);
    }
    return NULL;
}

void bands_deinit(struct bands *bands)
{
    for (enum side side = OLD; side < SIDES; side++) {
        growth_deinit(&bands->sides[side].growth);
        free(bands->sides[side].owners);
        free(bands->sides[side].points);
    }
    free(bands->owners);
}
