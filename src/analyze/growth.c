/*
 * Last minus first takes start-up for growth, and one trend over the whole run does too. So a line
 * is fitted to the last half of the run alone, by the median of the slopes between all pairs of
 * points (Theil and Sen), which a spike does not move.
 */
#include "analyze/growth.h"

#include "base/number.h"

#include <stdlib.h>

/* The fit is quadratic in its points, so a long window is sampled. */
enum { MOST_POINTS = 48 };

struct window {
    size_t first; /* indexes of trees */
    size_t last;
    uint64_t middle; /* a time */
    uint64_t fall;   /* of the heap after the last tree, if a tenth of the run is still to come */
};

static uint64_t time_of(const struct selection *selection, size_t tree)
{
    return selection->detailed[tree].time;
}

/* Teardown is a fall of over a tenth that starts in the run's last quarter and lasts to its end. */
static size_t last_before_teardown(const struct selection *selection)
{
    const struct snapshot *detailed = selection->detailed;
    size_t last = selection->tree_count - 1;
    size_t top = last;
    while (top && detailed[top - 1].heap > detailed[top].heap)
        top--;
    uint64_t end = time_of(selection, last);
    bool is_late = time_of(selection, top) >= end - (end - selection->start_time) / 4;
    bool is_steep = detailed[last].heap < detailed[top].heap / 10 * 9;
    return is_late && is_steep && top + 1 >= GROWTH_LEAST_TREES ? top : last;
}

static uint64_t fall_after(const struct selection *selection, const struct snapshot *top)
{
    const struct snapshot *end = &selection->snapshots[selection->snapshot_count - 1];
    bool goes_on = top->time < end->time - (end->time - selection->start_time) / 10;
    return goes_on && end->heap < top->heap ? top->heap - end->heap : 0;
}

static struct window choose_window(const struct selection *selection)
{
    struct window window = {.last = last_before_teardown(selection)};
    uint64_t end = time_of(selection, window.last);
    uint64_t half = end - (end - selection->start_time) / 2;
    window.first = window.last + 1 - GROWTH_LEAST_TREES;
    while (window.first && time_of(selection, window.first - 1) >= half)
        window.first--;
    window.middle = time_of(selection, window.first) / 2 + end / 2;
    window.fall = fall_after(selection, &selection->detailed[window.last]);
    return window;
}

/* What the owner gained after the window's middle; 0 unless it rose twice: one step is no trend. */
static double late_gain(const struct owner_series *series, uint32_t owner, struct window window)
{
    const struct sighting *first = series->sightings + series->starts[owner];
    const struct sighting *end = series->sightings + series->starts[owner + 1];
    size_t rises = 0;
    double gain = 0;
    for (const struct sighting *each = first; each < end && each->tree <= window.last; each++) {
        if (each == first || each->bytes <= each[-1].bytes)
            continue;
        rises++;
        uint64_t from = time_of(series->selection, each[-1].tree);
        uint64_t to = time_of(series->selection, each->tree);
        if (to <= window.middle)
            continue;
        double late_part =
            from < window.middle ? (double)(to - window.middle) / (double)(to - from) : 1;
        gain += (double)(each->bytes - each[-1].bytes) * late_part;
    }
    return rises >= 2 ? gain : 0;
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Returns the slope, or 0 if too few trees show the owner. Sets *most to its largest point. */
static double fit(const struct owner_series *series, uint32_t owner, struct window window,
                  double *most)
{
    size_t trees = window.last - window.first + 1;
    size_t samples = trees < MOST_POINTS ? trees : MOST_POINTS;
    double times[MOST_POINTS];
    double values[MOST_POINTS];
    double slopes[MOST_POINTS * (MOST_POINTS - 1) / 2];
    size_t points = 0;
    size_t slope_count = 0;
    *most = 0;
    for (size_t i = 0; i < samples; i++) {
        size_t tree = window.first + i * (trees - 1) / (samples - 1);
        uint64_t bytes;
        if (!owner_series_bytes(series, owner, tree, &bytes))
            continue;
        times[points] = (double)time_of(series->selection, tree);
        values[points] = (double)bytes;
        *most = values[points] > *most ? values[points] : *most;
        for (size_t j = 0; j < points; j++)
            if (times[j] != times[points])
                slopes[slope_count++] = (values[points] - values[j]) / (times[points] - times[j]);
        points++;
    }
    if (points < GROWTH_LEAST_TREES || !slope_count)
        return 0;
    qsort(slopes, slope_count, sizeof *slopes, compare_doubles);
    return (slopes[slope_count / 2] + slopes[(slope_count - 1) / 2]) / 2;
}

/*
 * The last tree may be the top of a spike, and only the snapshots after it show the fall. An
 * owner is taken for that spike if it came late, and the heap then fell by about its growth.
 */
static bool is_last_spike(const struct owner_series *series, uint32_t owner, struct window window,
                          double rise)
{
    const struct selection *selection = series->selection;
    uint64_t last = time_of(selection, window.last);
    uint64_t first_seen = time_of(selection, series->sightings[series->starts[owner]].tree);
    double fall = (double)window.fall;
    return fall > rise / 2 && rise > fall / 2 &&
           first_seen > last - (last - selection->start_time) / 4;
}

static int compare_growers(const void *left, const void *right)
{
    const struct grower *a = left;
    const struct grower *b = right;
    return a->growth != b->growth ? number_compare(b->growth, a->growth)
                                  : symbol_compare(&a->owner, &b->owner);
}

msprint_error *growth_find(const struct owner_series *series, struct growth *growth)
{
    const struct selection *selection = series->selection;
    *growth = (struct growth){0};
    if (selection->tree_count < GROWTH_LEAST_TREES)
        return NULL;
    struct window window = choose_window(selection);
    if (time_of(selection, window.last) <= time_of(selection, window.first))
        return NULL;
    *growth = (struct growth){.rows = calloc(series->owner_count + 1, sizeof *growth->rows),
                              .has_enough_trees = true,
                              .from = time_of(selection, window.first),
                              .to = time_of(selection, window.last),
                              .trees_fitted = window.last - window.first + 1};
    if (!growth->rows)
        return error_no_memory();
    for (uint32_t owner = 0; owner < series->owner_count; owner++) {
        double gain = late_gain(series, owner, window);
        if (gain <= 0)
            continue;
        double most;
        double rate = fit(series, owner, window, &most);
        double rise = rate * (double)(growth->to - growth->from);
        rise = rise < most ? rise : most;
        /* A steady rise has half of itself late; a cache that has filled has next to none. */
        if (rise > most / 10 && gain > rise / 8 && !is_last_spike(series, owner, window, rise))
            growth->rows[growth->count++] =
                (struct grower){owner, series->symbols[owner], number_round(rise), rate};
    }
    qsort(growth->rows, growth->count, sizeof *growth->rows, compare_growers);
    return NULL;
}
