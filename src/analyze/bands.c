/*
 * The owners with the most bytes get a band each. At a snapshot with a tree the bands are measured.
 * Between two trees they are estimated, and always sum to the heap that Massif recorded there.
 */
#include "analyze/bands.h"

#include "base/number.h"

#include <stdlib.h>

enum {
    MOST_POINTS = 2000, /* twice what Massif writes at most */
    SLICES = 450,       /* each gives up to three points, and three more are named */
};

/* Takes up to wanted from *left. */
static uint64_t take(uint64_t *left, uint64_t wanted)
{
    uint64_t taken = number_min(*left, wanted);
    *left -= taken;
    return taken;
}

static void add_point(struct bands *bands, const struct selection *selection,
                      const struct snapshot *snapshot)
{
    bands->points[bands->point_count++] =
        (struct point){.snapshot = snapshot, .tree = selection_detailed(selection, snapshot)};
}

/* Keeps the slice's extremes, its largest tree, and what the picture names. */
static void add_slice(struct bands *bands, const struct selection *selection,
                      const struct snapshot *chosen, size_t start, size_t count)
{
    const struct snapshot *first = &selection->snapshots[start];
    const struct snapshot *most = first;
    const struct snapshot *least = first;
    const struct snapshot *detailed = first;
    for (const struct snapshot *each = first; each < first + count; each++) {
        most = snapshot_outranks(each, most) ? each : most;
        least = snapshot_outranks(least, each) ? each : least;
        if (each->kind != SNAPSHOT_PLAIN &&
            (detailed->kind == SNAPSHOT_PLAIN || snapshot_outranks(each, detailed)))
            detailed = each;
    }
    for (const struct snapshot *each = first; each < first + count; each++)
        if (each == most || each == least || each == detailed || each == selection->snapshots ||
            each == &selection->snapshots[selection->snapshot_count - 1] ||
            (chosen && selection_detailed(selection, each) == chosen))
            add_point(bands, selection, each);
}

static int compare_times(const void *left, const void *right)
{
    const struct snapshot *a = ((const struct point *)left)->snapshot;
    const struct snapshot *b = ((const struct point *)right)->snapshot;
    return a->time != b->time ? number_compare(a->time, b->time) : (a > b) - (a < b);
}

static void place_points(struct bands *bands, const struct selection *selection,
                         const struct snapshot *chosen)
{
    size_t count = selection->snapshot_count;
    size_t slice = count <= MOST_POINTS ? 1 : count / SLICES + 1;
    for (size_t start = 0; start < count; start += slice)
        add_slice(bands, selection, chosen, start, (size_t)number_min(slice, count - start));
    count = bands->point_count;
    qsort(bands->points, count, sizeof *bands->points, compare_times);

    const struct snapshot *peak = selection_peak(selection);
    uint64_t start = bands->points[0].snapshot->time;
    uint64_t duration = bands->points[count - 1].snapshot->time - start;
    for (size_t i = 0; i < count; i++) {
        struct point *point = &bands->points[i];
        point->position = duration ? (double)(point->snapshot->time - start) / (double)duration
                                   : ((double)i + 0.5) / (double)count;
        if (point->snapshot == peak)
            bands->peak = point;
        if (chosen ? point->tree == chosen : point->snapshot == peak)
            bands->chosen = point;
    }
}

struct candidate {
    const struct symbol *owner;
    uint32_t number;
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
    return symbol_compare(a->owner, b->owner);
}

/* Its rank is its largest size; the chosen tree, which the legend shows, counts double. */
static struct candidate nominate(const struct owner_series *series, uint32_t number,
                                 const struct snapshot *chosen, uint64_t *most)
{
    struct candidate candidate = {.owner = &series->symbols[number], .number = number};
    *most = 0;
    for (size_t i = series->of_owners.starts[number]; i < series->of_owners.starts[number + 1];
         i++) {
        const struct sighting *sighting = &series->of_owners.list[i];
        *most = number_max(*most, sighting->bytes);
        candidate.sum += (double)sighting->bytes;
        if (&series->selection->detailed[sighting->tree] == chosen)
            candidate.rank = (double)sighting->bytes;
    }
    candidate.rank += (double)*most;
    return candidate;
}

static msprint_error *choose_owners(struct bands *bands, const struct owner_series *series,
                                    const struct snapshot *chosen, double threshold)
{
    struct candidate *candidates = calloc(series->owner_count + 1, sizeof *candidates);
    if (!candidates)
        return error_no_memory();
    uint64_t largest_tree = 0;
    for (size_t i = 0; i < series->selection->tree_count; i++)
        largest_tree = number_max(largest_tree, series->trees[i].bytes);
    size_t count = 0;
    for (uint32_t number = 0; number < series->owner_count; number++) {
        uint64_t most;
        candidates[count] = nominate(series, number, chosen, &most);
        candidates[count].grows_most =
            bands->growth.count && bands->growth.rows[0].number == number;
        count += most && (double)most * 100 >= threshold * (double)largest_tree;
    }
    qsort(candidates, count, sizeof *candidates, compare_candidates);

    /* What lasts goes below and a spike on top, so that the spike does not bend the rest. */
    count = (size_t)number_min(count, BAND_OTHER);
    for (size_t i = 0; i < count; i++) {
        candidates[i].rank = candidates[i].sum;
        candidates[i].grows_most = false;
    }
    qsort(candidates, count, sizeof *candidates, compare_candidates);
    for (size_t i = 0; i < count; i++)
        bands->owners[bands->owner_count++] = candidates[i].number;
    free(candidates);
    return NULL;
}

static void measure(const struct bands *bands, const struct owner_series *series,
                    struct point *point)
{
    const struct selection *selection = series->selection;
    size_t tree = (size_t)(point->tree - selection->detailed);
    uint64_t left = number_min(series->trees[tree].bytes, point->snapshot->heap);
    if (selection->provenance.caveats & CAVEAT_FILTERED)
        point->bytes[BAND_FILTERED] = point->snapshot->heap - left;
    for (size_t band = 0; band < bands->owner_count; band++) {
        uint64_t bytes;
        owner_series_bytes(series, bands->owners[band], tree, &bytes);
        point->bytes[band] = take(&left, bytes);
    }
    point->bytes[BAND_OTHER] = left;
}

/* What both trees agree on; if the heap has dipped below that, every band shrinks alike. */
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
    return number_max(before->bytes[band], after->bytes[band]) -
           number_min(before->bytes[band], after->bytes[band]);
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

static void complete(struct bands *bands, struct point *point)
{
    point->bytes[BAND_UNKNOWN] = point->snapshot->heap;
    for (size_t band = 0; band < BAND_UNKNOWN; band++)
        point->bytes[BAND_UNKNOWN] -= point->bytes[band];
    point->bytes[BAND_EXTRA] = point->snapshot->extra;
    point->bytes[BAND_STACKS] = point->snapshot->stacks;
    for (size_t band = 0; band < BAND_COUNT; band++)
        bands->most[band] = number_max(bands->most[band], point->bytes[band]);
}

static void fill_bands(struct bands *bands, const struct owner_series *series)
{
    struct point *end = bands->points + bands->point_count;
    struct point *before = NULL;
    for (struct point *point = bands->points; point < end; point++) {
        if (!point->tree)
            continue;
        measure(bands, series, point);
        for (struct point *between = before ? before + 1 : point; between < point; between++)
            estimate(between, before, point);
        before = point;
    }
    for (struct point *point = bands->points; point < end; point++)
        complete(bands, point);
}

msprint_error *bands_init(struct bands *bands, const struct owner_series *series,
                          const struct snapshot *tree, double threshold)
{
    *bands = (struct bands){.points = calloc(MOST_POINTS, sizeof *bands->points)};
    if (!bands->points)
        return error_no_memory();
    struct growth growth;
    TRY(growth_find(series, &growth));
    bands->growth = growth;
    TRY(choose_owners(bands, series, tree, threshold));
    place_points(bands, series->selection, tree);
    fill_bands(bands, series);
    return NULL;
}

void bands_deinit(struct bands *bands)
{
    free(bands->points);
    free(bands->growth.rows);
}

size_t bands_of_owner(const struct bands *bands, uint32_t owner)
{
    for (size_t band = 0; band < bands->owner_count; band++)
        if (bands->owners[band] == owner)
            return band;
    return BAND_OTHER;
}
