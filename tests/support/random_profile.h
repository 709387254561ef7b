/* Seeded profiles, aimed at the corners of the report's rounding and layout. */
#ifndef SUPPORT_RANDOM_PROFILE_H
#define SUPPORT_RANDOM_PROFILE_H

#include "base/buffer.h"

/* The next number of a sequence that starts from any seed; below limit, unless that is 0. */
uint64_t random_below(uint64_t *seed, uint64_t limit);

enum profile_style {
    /* Anything that ms_print reads: falling times, gaps in numbers, odd labels, comments. */
    STYLE_ANY,
    /* As Massif writes: in order, with children that are sorted and sum to their parent. */
    STYLE_CONSISTENT,
};

void random_profile(uint64_t seed, enum profile_style style, struct buffer *out);

#endif
