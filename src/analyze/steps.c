#include "analyze/steps.h"

#include "base/number.h"

#include <stdlib.h>

enum {
    NOISE_FACTOR = 4,
    MEDIAN_FACTOR = 8,
    ENOUGH_RUNS = 6,    /* to show what is usual */
    LEAST_PARTS = 1000, /* a change of less than this part of the mean is never a step */
    SURE_PARTS = 20,    /* one of more than this part is, unless the median change is large too */
};

void spread_add(struct spread *spread, uint64_t value)
{
    spread->least = spread->count++ ? number_min(spread->least, value) : value;
    spread->most = number_max(spread->most, value);
    spread->sum += (double)value;
}

uint64_t spread_mean(const struct spread *spread)
{
    return spread->count ? number_round(spread->sum / (double)spread->count) : 0;
}

static int compare_sizes(const void *a, const void *b)
{
    return number_compare(*(const uint64_t *)a, *(const uint64_t *)b);
}

uint64_t upper_quartile(uint64_t *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_sizes);
    return values[(count - 1) * 3 / 4];
}

static uint64_t times(uint64_t value, unsigned factor)
{
    return number_min(value, UINT64_MAX / factor) * factor;
}

/* The usual change is the upper quartile. Many steps move that, but not the median. */
msprint_error *steps_find_noise(const uint64_t *totals, const struct spread *spread,
                                uint64_t *noise)
{
    size_t count = (size_t)spread->count;
    *noise = 0;
    if (count < 2)
        return NULL;
    uint64_t *changes = calloc(count - 1, sizeof *changes);
    if (!changes)
        return error_no_memory();
    for (size_t i = 1; i < count; i++)
        changes[i - 1] = number_distance(totals[i], totals[i - 1]);
    uint64_t sure = spread_mean(spread) / SURE_PARTS;
    uint64_t usual = times(upper_quartile(changes, count - 1), NOISE_FACTOR);
    uint64_t by_median = count < ENOUGH_RUNS ? 0 : times(changes[(count - 2) / 2], MEDIAN_FACTOR);
    free(changes);
    *noise = number_min(usual, number_max(by_median, sure));
    *noise = number_max(*noise, spread_mean(spread) / LEAST_PARTS);
    return NULL;
}
