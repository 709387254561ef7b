/*
 * The gain is measured first and the shape is judged afterwards, so a wrong judgement costs a label
 * and not a leak. Last minus first would take start-up for growth, so the gain is over the last
 * half of the run. It is measured from the most that was held in the quarter before, which leaves
 * a sawtooth next to none. For the shape, each size is replaced by the least that is held from then
 * on, which flattens spikes, and the rises of what is left are counted.
 */
#include "analyze/trend.h"

/* A rise of less than this part of all rises is noise, and adds to the next. */
enum { NOISE_PARTS = 50 };

static uint64_t time_between(const struct trend_window *window, size_t from, size_t to)
{
    uint64_t later = window->snapshots[to].time;
    return later - number_min(later, window->snapshots[from].time);
}

bool trend_choose_window(struct trend_window *window, const struct snapshot *snapshots,
                         size_t count, uint64_t start)
{
    if (count < TREND_LEAST_TREES)
        return false;
    uint64_t end = snapshots[count - 1].time;
    uint64_t length = end - number_min(end, start);
    *window =
        (struct trend_window){.snapshots = snapshots, .last = count - 1, .tenth = length / 10};
    for (size_t i = 1; i < window->last; i++) {
        window->quarter = snapshots[i - 1].time < end - length + length / 4 ? i : window->quarter;
        window->first = snapshots[i].time <= end - length / 2 ? i : window->first;
        window->late = snapshots[i].time <= end - window->tenth ? i : window->late;
    }
    if (snapshots[window->late].time < end - length / 4)
        window->late++;
    /* One rise cannot tell a leak from a step. */
    window->first = (size_t)number_min(window->first, count - TREND_LEAST_TREES);
    window->quarter = (size_t)number_min(window->quarter, window->first);
    return end > snapshots[window->first].time;
}

static uint64_t most_hidden(const struct trend_window *window, size_t at)
{
    return window->trees ? window->trees[at].most_hidden : 0;
}

/*
 * A fall in the last tenth is teardown if it gives back memory that was held for a tenth of the
 * run. Otherwise it only ends a spike.
 */
static size_t find_end(const struct trend_window *window, const uint64_t *sizes)
{
    size_t top = window->last;
    for (size_t at = window->last; at-- > window->late;)
        top = sizes[at] > sizes[top] ? at : top;
    size_t before = top;
    while (before > window->first && time_between(window, before, top) < window->tenth)
        before--;
    return top > window->first && sizes[window->last] < sizes[before] ? top : window->last;
}

/* If no tree shows the path, the largest size that the threshold could hide is its upper bound. */
static uint64_t find_base(const struct trend_window *window, const uint64_t *sizes)
{
    uint64_t most = 0;
    uint64_t bound = UINT64_MAX;
    for (size_t at = window->quarter; at <= window->first; at++) {
        most = number_max(most, sizes[at]);
        bound = number_min(bound, most_hidden(window, at));
    }
    return most ? most : bound;
}

/* The least that is held from this tree on, given the least from the next on. */
static uint64_t kept_from(const struct trend_window *window, const uint64_t *sizes, size_t at,
                          uint64_t later)
{
    return number_min(later, sizes[at] ? sizes[at] : most_hidden(window, at));
}

struct rises {
    size_t first; /* the trees that they rose into */
    size_t last;
    uint64_t sum;
    uint64_t largest;
    uint64_t longest_rest; /* the time for which it was seen to stay level between two */
};

/* The least that is held from one tree to the end. */
static uint64_t least_from(const struct trend_window *window, const uint64_t *sizes, size_t from,
                           size_t end)
{
    uint64_t least = sizes[end];
    for (size_t at = from; at < end; at++)
        least = kept_from(window, sizes, at, least);
    return least;
}

static struct rises find_rises(const struct trend_window *window, const uint64_t *sizes,
                               struct trend trend)
{
    /* After a fall below the earlier high, only what passes that high is new. */
    uint64_t base = trend.size - trend.gain;
    uint64_t least = least_from(window, sizes, window->first, trend.end) < base
                         ? base
                         : least_from(window, sizes, window->quarter, trend.end);
    struct rises rises = {0};
    uint64_t level = sizes[trend.end];
    uint64_t noise = (level - least) / NOISE_PARTS;
    uint64_t kept = level;
    for (size_t at = trend.end; at > window->quarter; at--) {
        kept = number_max(least, kept_from(window, sizes, at - 1, kept));
        /* An upper bound that rises is no rise of the path. */
        level = sizes[at] ? level : kept;
        if (level - kept <= noise)
            continue;
        if (rises.last)
            rises.longest_rest =
                number_max(rises.longest_rest, time_between(window, at, rises.first - 1));
        rises.sum += level - kept;
        rises.largest = number_max(rises.largest, level - kept);
        rises.last = rises.last ? rises.last : at;
        rises.first = at;
        level = kept;
    }
    return rises;
}

/* Whether it has twice given back half of what it has now gained. */
static bool is_sawtooth(const struct trend_window *window, const uint64_t *sizes,
                        struct trend trend)
{
    size_t falls = 0;
    uint64_t top = 0;
    bool is_falling = false;
    for (size_t at = 0; at <= trend.end; at++) {
        uint64_t size = sizes[at] ? sizes[at] : kept_from(window, sizes, at, top);
        bool has_fallen = size < top && top - size >= trend.gain - trend.gain / 2;
        falls += has_fallen && !is_falling;
        is_falling = has_fallen || (is_falling && size <= top);
        top = has_fallen ? size : number_max(top, size);
    }
    return falls > 1;
}

static enum trend_shape find_shape(const struct trend_window *window, const uint64_t *sizes,
                                   struct trend trend)
{
    struct rises rises = find_rises(window, sizes, trend);
    uint64_t rest = time_between(window, rises.last, trend.end);
    bool is_lone = rises.largest >= rises.sum - rises.sum / 10 ||
                   time_between(window, rises.first, rises.last) < window->tenth;
    if (is_sawtooth(window, sizes, trend))
        return TREND_STOPPED;
    if (is_lone)
        return rises.last == window->last ? TREND_TOO_LATE : TREND_STOPPED;
    /* An array that doubles, or a leak that comes in bursts, rests long between its rises. */
    bool rests_long = rises.longest_rest >= window->tenth && rest / 3 <= rises.longest_rest;
    /* One level tree, such as one more at exit, is too few to show a stop. */
    bool is_recent = rest <= window->tenth || trend.end - rises.last <= 1;
    return is_recent || rests_long ? TREND_GROWING : TREND_STOPPED;
}

struct trend trend_find(const struct trend_window *window, const uint64_t *sizes, uint64_t most)
{
    struct trend trend = {.end = (uint32_t)find_end(window, sizes), .shape = TREND_STOPPED};
    trend.size = number_min(sizes[trend.end], number_max(most, sizes[window->last]));
    trend.gain = trend.size - number_min(trend.size, find_base(window, sizes));
    if (trend.gain)
        trend.shape = find_shape(window, sizes, trend);
    return trend;
}
