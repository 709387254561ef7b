/*
 * Last minus first takes start-up for growth, so only the run's last half is judged. There each
 * size is replaced by the least that is held from then on, which is what is never given back: that
 * flattens spikes and sawteeth, once the last tooth, which has not fallen yet, is cut off. What is
 * left is growth if it rises by enough to matter, in both halves of the window, and not mostly in
 * one step. That rules out a step and a cache that has filled.
 */
#include "analyze/trend.h"

#include "base/number.h"

/* A longer window is sampled. */
enum { MOST_POINTS = 128, FEW_TREES = 4 };
/* A level may rise so many times, each by less than one of so many parts of the peak. */
enum { MOST_LEVEL_RISES = 2, LEVEL_PARTS = 50 };

#define LEAST_OF_ITSELF 0.1 /* the rise, as a share of the subject's own size */
#define LEAST_OF_HEAP 0.002 /* and of the largest heap */
#define LEAST_IN_HALF 0.15  /* of the rise, in each half of the window */
#define MOST_IN_STEP 0.3    /* of the rise, beyond a step's fair share */
#define TEARDOWN_LEVEL 0.9  /* of the heap before it */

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
 * If a path is missing from a tree, the largest size that the threshold could hide is its upper
 * bound. The tree is left out if that bound is no less than the size seen next to it.
 */
static void trace(const struct view *view, const uint64_t *sizes, struct trend_window window,
                  struct curve *curve)
{
    size_t trees = window.last - window.first + 1;
    size_t samples = (size_t)number_min(trees, MOST_POINTS);
    uint64_t nearest = 0;
    for (size_t i = samples; i--;)
        if (sizes[window.first + i * (trees - 1) / (samples - 1)])
            nearest = sizes[window.first + i * (trees - 1) / (samples - 1)];
    curve->count = 0;
    for (size_t i = 0; i < samples; i++) {
        size_t tree = window.first + i * (trees - 1) / (samples - 1);
        uint64_t size = sizes[tree] ? sizes[tree] : view->trees[tree].most_hidden;
        if (!sizes[tree] && size >= nearest)
            continue;
        nearest = sizes[tree] ? size : nearest;
        curve->times[curve->count] = (double)view->selection->detailed[tree].time;
        curve->is_seen[curve->count] = sizes[tree];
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

struct trend trend_find(const struct view *view, const uint64_t *sizes, struct trend_window window,
                        uint64_t most_heap)
{
    struct trend none = {0};
    struct curve curve;
    trace(view, sizes, window, &curve);
    if (!curve.count)
        return none;
    double last_size = curve.sizes[curve.count - 1];
    double noise = cut_last_tooth(&curve);
    keep_what_is_never_given_back(&curve);
    none.rise = number_round(last_size > curve.sizes[0] ? last_size - curve.sizes[0] : 0);
    double size = curve.sizes[curve.count - 1];
    double rise = size - curve.sizes[0];
    if (curve.count < TREND_LEAST_TREES || !spans_window(&curve, view->selection, window) ||
        rise <= noise || rise <= size * LEAST_OF_ITSELF ||
        rise <= (double)most_heap * LEAST_OF_HEAP || !is_steady(&curve, rise))
        return none;
    return (struct trend){true, number_round(rise)};
}
