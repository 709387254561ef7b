#include "analyze/timeline.h"

#include "base/number.h"

#include <stdlib.h>

enum {
    MOST_POINTS = 2000, /* twice what Massif writes at most */
    SLICES = 450,       /* each gives up to three points, and three more are named */
};

static uint64_t smaller(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

/* Takes up to wanted from *left. */
static uint64_t take(uint64_t *left, uint64_t wanted)
{
    uint64_t taken = smaller(*left, wanted);
    *left -= taken;
    return taken;
}

static void add_point(struct timeline *timeline, const msprint_profile *profile,
                      const struct snapshot *snapshot)
{
    timeline->points[timeline->point_count++] =
        (struct point){.snapshot = snapshot, .tree = profile_tree(profile, snapshot)};
}

/* Keeps the slice's extremes, its largest tree, and what the picture names. */
static void add_slice(struct timeline *timeline, const msprint_profile *profile,
                      const struct tree *chosen, size_t start, size_t count)
{
    const struct snapshot *first = &profile->snapshots[start];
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
        if (each == most || each == least || each == detailed || each == profile->snapshots ||
            each == &profile->snapshots[profile->snapshot_count - 1] ||
            (chosen && profile_tree(profile, each) == chosen))
            add_point(timeline, profile, each);
}

static int compare_times(const void *left, const void *right)
{
    const struct snapshot *a = ((const struct point *)left)->snapshot;
    const struct snapshot *b = ((const struct point *)right)->snapshot;
    return a->time != b->time ? number_compare(a->time, b->time) : (a > b) - (a < b);
}

static void place_points(struct timeline *timeline, const msprint_profile *profile,
                         const struct tree *chosen)
{
    size_t count = profile->snapshot_count;
    size_t slice = count <= MOST_POINTS ? 1 : count / SLICES + 1;
    for (size_t start = 0; start < count; start += slice)
        add_slice(timeline, profile, chosen, start, (size_t)smaller(slice, count - start));
    count = timeline->point_count;
    qsort(timeline->points, count, sizeof *timeline->points, compare_times);

    const struct snapshot *peak = profile_peak(profile);
    uint64_t start = timeline->points[0].snapshot->time;
    uint64_t duration = timeline->points[count - 1].snapshot->time - start;
    for (size_t i = 0; i < count; i++) {
        struct point *point = &timeline->points[i];
        point->position = duration ? (double)(point->snapshot->time - start) / (double)duration
                                   : ((double)i + 0.5) / (double)count;
        if (point->snapshot == peak)
            timeline->peak = point;
        if (chosen ? point->tree == chosen : point->snapshot == peak)
            timeline->chosen = point;
    }
}

struct candidate {
    const struct owner *owner;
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
    return owner_compare(a->owner, b->owner);
}

/* Its rank is its largest size; the chosen tree, which the legend shows, counts double. */
static struct candidate nominate(const struct history *history, uint32_t number,
                                 const struct tree *chosen, uint64_t *most)
{
    struct candidate candidate = {.owner = &history->owners[number], .number = number};
    *most = 0;
    for (size_t i = history->starts[number]; i < history->starts[number + 1]; i++) {
        const struct sighting *sighting = &history->sightings[i];
        *most = larger(*most, sighting->bytes);
        candidate.sum += (double)sighting->bytes;
        if (&history->profile->trees[sighting->tree] == chosen)
            candidate.rank = (double)sighting->bytes;
    }
    candidate.rank += (double)*most;
    return candidate;
}

static msprint_error *choose_owners(struct timeline *timeline, const struct history *history,
                                    const struct tree *chosen, double threshold)
{
    struct candidate *candidates = calloc(history->owner_count + 1, sizeof *candidates);
    if (!candidates)
        return error_no_memory();
    uint64_t largest_tree = 0;
    for (size_t i = 0; i < history->profile->tree_count; i++)
        largest_tree = larger(largest_tree, history->profile->trees[i].nodes->bytes);
    size_t count = 0;
    for (uint32_t number = 0; number < history->owner_count; number++) {
        uint64_t most;
        candidates[count] = nominate(history, number, chosen, &most);
        candidates[count].grows_most =
            timeline->growth.count && timeline->growth.rows[0].number == number;
        count += most && (double)most * 100 >= threshold * (double)largest_tree;
    }
    qsort(candidates, count, sizeof *candidates, compare_candidates);

    /* What lasts goes below and a spike on top, so that the spike does not bend the rest. */
    count = (size_t)smaller(count, BAND_OTHER);
    for (size_t i = 0; i < count; i++) {
        candidates[i].rank = candidates[i].sum;
        candidates[i].grows_most = false;
    }
    qsort(candidates, count, sizeof *candidates, compare_candidates);
    for (size_t i = 0; i < count; i++)
        timeline->owners[timeline->owner_count++] = candidates[i].number;
    free(candidates);
    return NULL;
}

static void measure(const struct timeline *timeline, const struct history *history,
                    struct point *point)
{
    const msprint_profile *profile = history->profile;
    uint64_t left = smaller(point->tree->nodes->bytes, point->snapshot->heap);
    if (profile->is_filtered)
        point->bytes[BAND_FILTERED] = point->snapshot->heap - left;
    for (size_t band = 0; band < timeline->owner_count; band++) {
        uint64_t bytes;
        history_bytes(history, timeline->owners[band], (size_t)(point->tree - profile->trees),
                      &bytes);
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
        sum += smaller(before->bytes[band], after->bytes[band]);
    double scale = sum > *left ? (double)*left / (double)sum : 1;
    for (size_t band = 0; band < BAND_UNKNOWN; band++) {
        uint64_t common = smaller(before->bytes[band], after->bytes[band]);
        point->bytes[band] = take(left, smaller(common, number_round((double)common * scale + 1)));
    }
}

/* Raises a band toward this size, as far as the heap allows. */
static void raise_band(uint64_t *bytes, uint64_t size, uint64_t *left)
{
    *bytes += take(left, size - smaller(size, *bytes));
}

static uint64_t change_of(const struct point *before, const struct point *after, size_t band)
{
    return larger(before->bytes[band], after->bytes[band]) -
           smaller(before->bytes[band], after->bytes[band]);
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
        raise_band(&point->bytes[band], larger(before->bytes[band], after->bytes[band]), &left);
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
        timeline->most[band] = larger(timeline->most[band], point->bytes[band]);
}

static void fill_bands(struct timeline *timeline, const struct history *history)
{
    struct point *end = timeline->points + timeline->point_count;
    struct point *before = NULL;
    for (struct point *point = timeline->points; point < end; point++) {
        if (!point->tree)
            continue;
        measure(timeline, history, point);
        for (struct point *between = before ? before + 1 : point; between < point; between++)
            estimate(between, before, point);
        before = point;
    }
    for (struct point *point = timeline->points; point < end; point++)
        complete(timeline, point);
}

msprint_error *timeline_init(struct timeline *timeline, const struct history *history,
                             const struct tree *tree, double threshold)
{
    *timeline = (struct timeline){.points = calloc(MOST_POINTS, sizeof *timeline->points)};
    if (!timeline->points)
        return error_no_memory();
    struct growth growth;
    TRY(growth_find(history, &growth));
    timeline->growth = growth;
    TRY(choose_owners(timeline, history, tree, threshold));
    place_points(timeline, history->profile, tree);
    fill_bands(timeline, history);
    return NULL;
}

void timeline_deinit(struct timeline *timeline)
{
    free(timeline->points);
    free(timeline->growth.rows);
}

size_t timeline_band_of(const struct timeline *timeline, uint32_t owner)
{
    for (size_t band = 0; band < timeline->owner_count; band++)
        if (timeline->owners[band] == owner)
            return band;
    return BAND_OTHER;
}
