/* Among the runs of one program: which changes of the total stand out from the usual noise. */
#ifndef ANALYZE_STEPS_H
#define ANALYZE_STEPS_H

#include "base/error.h"

#include <stdbool.h>

/* Start from {0}. */
struct spread {
    uint64_t least;
    uint64_t most;
    uint64_t count;
    double sum;
};

void spread_add(struct spread *spread, uint64_t value);
uint64_t spread_mean(const struct spread *spread);

/* Sorts the values, of which there is at least one. */
uint64_t upper_quartile(uint64_t *values, size_t count);

/* Gives the largest change that is still noise, between two of the totals that have this spread. */
msprint_error *steps_find_noise(const uint64_t *totals, const struct spread *spread,
                                uint64_t *noise);

#endif
