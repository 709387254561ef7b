/* Thins a series of sizes to a fixed number of equal slices of time, as for a sparkline. */
#ifndef ANALYZE_SLICES_H
#define ANALYZE_SLICES_H

#include "base/number.h"

/*
 * Start from {values, count, start, end}, with the values all 0. Each becomes the largest size in
 * its slice, or for a slice with none, the last size before it.
 */
struct slices {
    uint64_t *values;
    size_t count;
    uint64_t start; /* times */
    uint64_t end;

    size_t filled;
    uint64_t held;
};

/* A time on the border of two slices is in the earlier. */
static inline size_t slices_index(const struct slices *slices, uint64_t time)
{
    uint64_t span = slices->end - slices->start;
    uint64_t elapsed = time - slices->start;
    if (elapsed >= span)
        return slices->count - 1;
    return (size_t)((double)elapsed / (double)span * ((double)slices->count - 0.001));
}

/* In the order of time. */
static inline void slices_add(struct slices *slices, uint64_t time, uint64_t size)
{
    size_t slice = slices_index(slices, time);
    for (; slices->filled < slice; slices->filled++)
        slices->values[slices->filled] = slices->held;
    slices->filled += slices->filled == slice;
    slices->held = size;
    slices->values[slice] = number_max(slices->values[slice], size);
}

/* After the last size, unless that was at the end. */
static inline void slices_end(struct slices *slices)
{
    for (; slices->filled < slices->count; slices->filled++)
        slices->values[slices->filled] = slices->held;
}

#endif
