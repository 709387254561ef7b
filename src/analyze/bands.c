/*
 * The owners with the most bytes get a band each. At a snapshot with a tree the bands are measured.
 * Between two trees they are estimated, and after the last they are carried on; they always sum to
 * the heap that Massif recorded there.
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

/* Without a timeline, another count is known only at the peak of the bytes, not at its own. */
static const struct snapshot *peak_of(const struct selection *selection)
{
    const struct snapshot *peak = selection_peak(selection);
    for (size_t i = 0; !selection_has_timeline(selection) && i < selection->snapshot_count; i++)
        if (selection->snapshots[i].kind == SNAPSHOT_MARKED)
            peak = &selection->snapshots[i];
    return peak;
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

    const struct snapshot *peak = peak_of(selection);
    uint64_t start = bands->points[0].snapshot->time;
    uint64_t duration = bands->points[count - 1].snapshot->time - start;
    bands->has_duration = duration && selection_has_timeline(selection);
    for (size_t i = 0; i < count; i++) {
        struct point *point = &bands->points[i];
        point->position = bands->has_duration
                              ? (double)(point->snapshot->time - start) / (double)duration
                              : ((double)i + 0.5) / (double)count;
        if (point->snapshot == peak)
            bands->peak = point;
        if (chosen ? point->tree == chosen : point->snapshot == peak)
            bands->chosen = point;
    }
}

struct candidate {
    const struct symbol *owner;
    uint32_t numbers[SIDES];
    bool is_large; /* enough for the threshold */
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
static void nominate(struct candidate *candidate, const struct bands_side *side, uint32_t number,
                     double least)
{
    const struct owner_series *series = side->series;
    const struct growth *growth = &side->bands->growth;
    uint64_t most = 0;
    for (size_t i = series->of_owners.starts[number]; i < series->of_owners.starts[number + 1];
         i++) {
        const struct sighting *sighting = &series->of_owners.list[i];
        most = number_max(most, sighting->bytes);
        candidate->sum += (double)sighting->bytes;
        if (&series->selection->detailed[sighting->tree] == side->tree)
            candidate->rank += (double)sighting->bytes;
    }
    candidate->owner = &series->symbols[number];
    candidate->rank += (double)most;
    candidate->is_large |= most && (double)most >= least;
    candidate->grows_most |= growth->count && growth->rows[0].number == number;
}

/* The new side's owners come first, by number, and then those that only the old side has. */
static size_t nominate_all(struct candidate *candidates, const struct bands_side sides[SIDES],
                           const uint32_t *successors, double threshold)
{
    size_t count = sides[NEW].series->owner_count;
    for (size_t i = 0; i < count; i++)
        candidates[i].numbers[OLD] = NO_OWNER;
    for (enum side side = successors ? OLD : NEW; side < SIDES; side++) {
        const struct owner_series *series = sides[side].series;
        uint64_t largest_tree = 0;
        for (size_t i = 0; i < series->selection->tree_count; i++)
            largest_tree = number_max(largest_tree, series->trees[i].bytes);
        for (uint32_t number = 0; number < series->owner_count; number++) {
            uint32_t successor = side == NEW ? number : successors[number];
            struct candidate *candidate = &candidates[successor == NO_OWNER ? count++ : successor];
            candidate->numbers[NEW] = successor;
            candidate->numbers[side] = number;
            nominate(candidate, &sides[side], number, (double)largest_tree * threshold / 100);
        }
    }
    return count;
}

static msprint_error *choose_owners(const struct bands_side sides[SIDES],
                                    const uint32_t *successors, double threshold)
{
    size_t most =
        sides[NEW].series->owner_count + (successors ? sides[OLD].series->owner_count : 0);
    struct candidate *candidates = calloc(most + 1, sizeof *candidates);
    if (!candidates)
        return error_no_memory();
    size_t count = 0;
    for (size_t i = 0, end = nominate_all(candidates, sides, successors, threshold); i < end; i++)
        if (candidates[i].is_large)
            candidates[count++] = candidates[i];
    qsort(candidates, count, sizeof *candidates, compare_candidates);

    /* What lasts goes below and a spike on top, so that the spike does not bend the rest. */
    count = (size_t)number_min(count, BAND_OTHER);
    for (size_t i = 0; i < count; i++) {
        candidates[i].rank = candidates[i].sum;
        candidates[i].grows_most = false;
    }
    qsort(candidates, count, sizeof *candidates, compare_candidates);
    for (enum side side = successors ? OLD : NEW; side < SIDES; side++)
        for (size_t i = 0; i < BAND_OTHER; i++)
            sides[side].bands->owners[i] = i < count ? candidates[i].numbers[side] : NO_OWNER;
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
    for (size_t band = 0; band < BAND_OTHER; band++) {
        uint64_t bytes = 0;
        if (bands->owners[band] != NO_OWNER)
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
    /* Bands that fell to nothing after the last tree would make a leak look freed. */
    for (struct point *point = before ? before + 1 : end; point < end; point++)
        estimate(point, before, before);
    for (struct point *point = bands->points; point < end; point++)
        complete(bands, point);
}

msprint_error *bands_init(const struct bands_side sides[SIDES], const uint32_t *successors,
                          double threshold)
{
    const struct bands_side *first = &sides[successors ? OLD : NEW];
    for (const struct bands_side *side = first; side < sides + SIDES; side++) {
        if (!(side->bands->points = calloc(MOST_POINTS, sizeof(struct point))))
            return error_no_memory();
        struct growth growth;
        TRY(growth_find(side->series, &growth));
        side->bands->growth = growth;
    }
    TRY(choose_owners(sides, successors, threshold));
    for (const struct bands_side *side = first; side < sides + SIDES; side++) {
        place_points(side->bands, side->series->selection, side->tree);
        fill_bands(side->bands, side->series);
    }
    return NULL;
}

void bands_deinit(struct bands *bands)
{
    free(bands->points);
    free(bands->growth.rows);
}

size_t bands_of_owner(const struct bands *bands, uint32_t owner)
{
    for (size_t band = 0; band < BAND_OTHER; band++)
        if (bands->owners[band] == owner)
            return band;
    return BAND_OTHER;
}

/* Every owner of a series, each with so many bytes. */
static struct attribution all_owners(const struct owner_series *series, uint64_t bytes)
{
    struct attribution all = {.shares = calloc(series->owner_count + 1, sizeof *all.shares)};
    for (uint32_t number = 0; all.shares && number < series->owner_count; number++)
        if (series->of_owners.starts[number] < series->of_owners.starts[number + 1])
            all.shares[all.count++] =
                (struct share){.owner = series->symbols[number], .number = number, .bytes = bytes};
    all.count_with_empty = all.count;
    return all;
}

/* The sides get different bytes, since a diff lists only the owners that changed. */
msprint_error *bands_find_successors(const struct owner_series *old, const struct owner_series *new,
                                     uint32_t **successors)
{
    struct attribution sides[SIDES] = {all_owners(old, 1), all_owners(new, 2)};
    struct diff diff = {0};
    *successors = malloc((old->owner_count + 1) * sizeof **successors);
    msprint_error *error =
        *successors && sides[OLD].shares && sides[NEW].shares
            ? diff_owners(&sides[OLD], &sides[NEW], new->owners.rules.naming.grain, &diff)
            : error_no_memory();
    for (size_t i = 0; *successors && i < old->owner_count; i++)
        (*successors)[i] = NO_OWNER;
    for (size_t i = 0; *successors && i < diff.count; i++)
        if (diff.rows[i].bytes[OLD] && diff.rows[i].bytes[NEW])
            (*successors)[diff.rows[i].numbers[OLD]] = diff.rows[i].numbers[NEW];
    free(diff.rows);
    free(sides[OLD].shares);
    free(sides[NEW].shares);
    return error;
}
