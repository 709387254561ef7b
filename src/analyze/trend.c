/*
 * Last minus first takes start-up for growth, so only the run's last half is judged. There each
 * size is replaced by the least that is held from then on, which is what is never given back: that
 * flattens spikes and sawteeth, once the last tooth, which has not fallen yet, is cut off. What is
 * left is growth if it rises by enough to matter, in both halves of the window, and not mostly in
 * one step. That rules out a step and a cache that has filled.
 *
 * An array that doubles as it fills takes one step in that window. It is told from a lone step by
 * the steps before it, which came ever further apart, and the next of which is not yet due.
 */
#include "analyze/trend.h"

#include "base/number.h"

/* A longer window is sampled. */
enum { MOST_POINTS = 128, FEW_TREES = 4, LEAST_DOUBLINGS = 3 };
/* A level may rise so many times, each by less than one of so many parts of the peak. */
enum { MOST_LEVEL_RISES = 2, LEVEL_PARTS = 50 };

#define LEAST_OF_ITSELF 0.1 /* the rise, as a share of the subject's own size */
#define LEAST_OF_HEAP 0.002 /* and of the largest heap */
#define LEAST_IN_HALF 0.15  /* of the rise, in each half of the window */
#define MOST_IN_STEP 0.3    /* of the rise, beyond a step's fair share */
#define TEARDOWN_LEVEL 0.9  /* of the heap before it */
#define TOOTH_SLACK 0.25    /* of the rise, by which teeth may differ */
#define TOOTH_MOST_LENGTH 2 /* as a multiple of the longest before it */
#define LEAST_FACTOR 1.45   /* by which an array grows when it is full */
#define MOST_FACTOR 2.05
#define PACE_SLACK 1.25 /* by which its steps may come early or late */

struct curve {
    double times[MOST_POINTS];
    double sizes[MOST_POINTS];
    bool is_seen[MOST_POINTS]; /* otherwise its size is only the most that it can be */
    size_t count;
};

/*
 * Teardown is a fall of over a tenth that starts in the run's last quarter and lasts to its end.
 * In the run's last tenth it may pause or end on a level, as when a summary is printed.
 */
static size_t last_before_teardown(const struct selection *selection)
{
    const struct snapshot *trees = selection->detailed;
    size_t last = selection->tree_count - 1;
    uint64_t end = trees[last].time;
    uint64_t length = end - number_min(end, selection->snapshots->time);
    uint64_t level = selection_peak(selection)->heap / LEVEL_PARTS;
    size_t top = last;
    for (size_t at = last, rises = 0; at; at--) {
        rises += trees[at].heap > trees[at - 1].heap;
        bool is_level = trees[at - 1].time >= end - length / 10 && rises <= MOST_LEVEL_RISES &&
                        trees[at].heap - trees[at - 1].heap <= level;
        if (trees[at - 1].heap <= trees[at].heap && !is_level)
            break;
        top = trees[at - 1].heap > trees[top].heap ? at - 1 : top;
    }
    size_t bottom = top;
    while (trees[bottom].heap > number_add_saturating(trees[last].heap, level))
        bottom++;
    bool is_late = trees[top].time >= end - length / 4 && trees[bottom].time >= end - length / 10;
    bool is_steep = (double)trees[last].heap < (double)trees[top].heap * TEARDOWN_LEVEL;
    return is_late && is_steep && top + 1 >= TREND_LEAST_TREES ? top : last;
}

bool trend_choose_window(const struct selection *selection, struct trend_window *window)
{
    const struct snapshot *trees = selection->detailed;
    if (selection->tree_count < TREND_LEAST_TREES || !selection_has_timeline(selection))
        return false;
    window->last = last_before_teardown(selection);
    uint64_t end = trees[window->last].time;
    uint64_t half = end - (end - number_min(end, selection->snapshots->time)) / 2;
    /* One flat stretch hides a trend among three trees, so take more where there are some. */
    window->first =
        window->last + 1 - (window->last + 1 >= 2 * FEW_TREES - 2 ? FEW_TREES : TREND_LEAST_TREES);
    while (window->first && trees[window->first - 1].time >= half)
        window->first--;
    return end > trees[window->first].time;
}

/*
 * Where a tree does not show the subject, it has at most what that tree can hide. The tree is left
 * out if that says nothing: if it is no less than the sizes seen next to it.
 */
static void trace(const struct owner_series *series, const struct sightings *sightings,
                  uint32_t subject, struct trend_window window, struct curve *curve)
{
    const struct sighting *first = sightings->list + sightings->starts[subject];
    const struct sighting *end = sightings->list + sightings->starts[subject + 1];
    const struct sighting *next = first;
    size_t trees = window.last - window.first + 1;
    size_t samples = (size_t)number_min(trees, MOST_POINTS);
    curve->count = 0;
    for (size_t i = 0; i < samples; i++) {
        size_t tree = window.first + i * (trees - 1) / (samples - 1);
        while (next < end && next->last_tree < tree)
            next++;
        bool is_seen = next < end && next->tree <= tree;
        uint64_t size = is_seen ? next->bytes : series->trees[tree].most_hidden;
        if (!is_seen && size >= (next > first ? next[-1].bytes : next->bytes))
            continue;
        curve->times[curve->count] = (double)series->selection->detailed[tree].time;
        curve->is_seen[curve->count] = is_seen;
        curve->sizes[curve->count++] = (double)size;
    }
}

static void keep_what_is_never_given_back(struct curve *curve)
{
    for (size_t i = curve->count; i-- > 1;)
        curve->sizes[i - 1] =
            curve->sizes[i - 1] < curve->sizes[i] ? curve->sizes[i - 1] : curve->sizes[i];
}

/*
 * Two falls that are each over half of the rise make a sawtooth. Its troughs are seen only to
 * within the climb from one tree to the next, so that much rise means nothing: it is returned.
 */
static double cut_last_tooth(struct curve *curve)
{
    double least = curve->sizes[0];
    for (size_t i = 1; i < curve->count; i++)
        least = curve->sizes[i] < least ? curve->sizes[i] : least;
    double rise = curve->sizes[curve->count - 1] - least;
    size_t falls = 0;
    size_t climbs = 0;
    size_t last_trough = 0;
    double climbed = 0;
    for (size_t i = 1; i < curve->count; i++) {
        double step = curve->sizes[i] - curve->sizes[i - 1];
        climbs += step > 0;
        climbed += step > 0 ? step : 0;
        falls += -step > rise / 2;
        last_trough = -step > rise / 2 ? i : last_trough;
    }
    if (falls < 2 || !climbs)
        return 0;
    curve->count = last_trough + 1;
    return climbed / (double)climbs;
}

/*
 * With long teeth, the window has only one fall. The climb after it is one more tooth if the run
 * fell about as low before, has been about as high, and has climbed for nearly as long.
 */
static bool ends_in_a_tooth(const struct curve *run, double window_start, double rise)
{
    double highest_top = 0;
    double highest_earlier_trough = -rise;
    double longest_tooth = 0;
    size_t trough = 0;
    for (size_t i = 1; i < run->count; i++) {
        if (run->sizes[i - 1] - run->sizes[i] <= rise / 2)
            continue;
        if (trough && run->sizes[trough] > highest_earlier_trough)
            highest_earlier_trough = run->sizes[trough];
        if (trough && run->times[i] - run->times[trough] > longest_tooth)
            longest_tooth = run->times[i] - run->times[trough];
        highest_top = run->sizes[i - 1] > highest_top ? run->sizes[i - 1] : highest_top;
        trough = i;
    }
    return trough && run->times[trough] >= window_start &&
           run->times[run->count - 1] - run->times[trough] <= longest_tooth * TOOTH_MOST_LENGTH &&
           run->sizes[trough] <= highest_earlier_trough + rise * TOOTH_SLACK &&
           run->sizes[run->count - 1] <= highest_top + rise * TOOTH_SLACK;
}

/* Between two points, on the line that joins them. */
static double size_at(const struct curve *curve, double time)
{
    size_t i = 1;
    while (i + 1 < curve->count && curve->times[i] < time)
        i++;
    double gap = curve->times[i] - curve->times[i - 1];
    double progress = gap > 0 ? (time - curve->times[i - 1]) / gap : 1;
    return curve->sizes[i - 1] + progress * (curve->sizes[i] - curve->sizes[i - 1]);
}

/* What is seen for a short while, or is lost in the lumps early, cannot be said to keep rising. */
static bool spans_window(const struct curve *curve, const struct selection *selection,
                         struct trend_window window)
{
    double end = (double)selection->detailed[window.last].time;
    double length = end - (double)selection->detailed[window.first].time;
    double last_seen = curve->times[curve->count - 1];
    return last_seen - curve->times[0] >= length / 3 && end - last_seen <= length / 4;
}

static bool is_steady(const struct curve *curve, double rise)
{
    size_t last = curve->count - 1;
    double length = curve->times[last] - curve->times[0];
    size_t steps = 0;
    for (size_t i = 1; length > 0 && i <= last; i++) {
        double step = (curve->sizes[i] - curve->sizes[i - 1]) / rise;
        steps += step > 0 && curve->is_seen[i];
        if (step > (curve->times[i] - curve->times[i - 1]) / length + MOST_IN_STEP)
            return false;
    }
    double late = (curve->sizes[last] - size_at(curve, curve->times[last] - length / 2)) / rise;
    return steps > 1 && late >= LEAST_IN_HALF && 1 - late >= LEAST_IN_HALF;
}

/* Going back from the end, each step must be by a half to a whole, at a time that keeps pace. */
static bool keeps_doubling(const struct curve *curve, double start)
{
    size_t doublings = 0;
    double later = curve->times[curve->count - 1] - start;
    for (size_t i = curve->count - 1; i && doublings < LEAST_DOUBLINGS; i--) {
        if (curve->sizes[i] <= curve->sizes[i - 1])
            continue;
        double factor = curve->sizes[i] / curve->sizes[i - 1];
        double when = curve->times[i] - start;
        if (factor < LEAST_FACTOR || factor > MOST_FACTOR || later > when * factor * PACE_SLACK ||
            (doublings && later < (curve->times[i - 1] - start) * factor / PACE_SLACK))
            return false;
        later = when;
        doublings++;
    }
    return doublings == LEAST_DOUBLINGS;
}

struct trend trend_find(const struct owner_series *series, const struct sightings *sightings,
                        uint32_t subject, struct trend_window window)
{
    struct trend none = {TREND_NONE, 0};
    struct curve curve;
    size_t end = sightings->starts[subject + 1];
    /* Most paths have not changed since before the window. */
    if (end == sightings->starts[subject] || sightings->list[end - 1].tree <= window.first)
        return none;
    trace(series, sightings, subject, window, &curve);
    if (!curve.count)
        return none;
    double last_size = curve.sizes[curve.count - 1];
    double noise = cut_last_tooth(&curve);
    keep_what_is_never_given_back(&curve);
    none.rise = number_round(last_size > curve.sizes[0] ? last_size - curve.sizes[0] : 0);
    double size = curve.sizes[curve.count - 1];
    double rise = size - curve.sizes[0];
    if (curve.count < TREND_LEAST_TREES || !spans_window(&curve, series->selection, window) ||
        rise <= noise || rise <= size * LEAST_OF_ITSELF ||
        rise <= (double)series->most_heap * LEAST_OF_HEAP)
        return none;
    bool rises_steadily = is_steady(&curve, rise);
    double window_start = curve.times[0];
    trace(series, sightings, subject, (struct trend_window){0, window.last}, &curve);
    if (rises_steadily)
        return noise == 0 && ends_in_a_tooth(&curve, window_start, rise)
                   ? none
                   : (struct trend){TREND_STEADY, number_round(rise)};
    keep_what_is_never_given_back(&curve);
    return curve.count && keeps_doubling(&curve, (double)series->selection->snapshots->time)
               ? (struct trend){TREND_DOUBLING, number_round(rise)}
               : none;
}
