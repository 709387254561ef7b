/* The axes of a timeline: a unit that suits the range, and round numbers to mark. */
#ifndef RENDER_PAGE_AXIS_H
#define RENDER_PAGE_AXIS_H

#include "base/number.h"
#include "model/record.h"

enum { AXIS_MOST_STEPS = 7 };

struct tick {
    double position; /* from 0 to 1 */
    struct numeral label;
};

struct axis {
    const char *unit; /* "MiB", "seconds" */
    uint64_t scale;   /* the bytes or time in one unit */
    double length;    /* the bytes or time from one end to the other */
    struct tick ticks[AXIS_MOST_STEPS + 1];
    size_t tick_count;
};

/* From 0 to a little above the peak. */
struct axis axis_of_bytes(uint64_t peak);
struct axis axis_of_blocks(uint64_t peak);
/* It has no ticks if no time passes. */
struct axis axis_of_time(uint64_t from, uint64_t to, enum time_unit unit);

/* Appends a time for people, such as "1.25 seconds". */
void axis_append_time(uint64_t time, enum time_unit unit, struct buffer *out);

#endif
