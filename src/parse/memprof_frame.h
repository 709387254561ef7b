/* A line of a sanitizer's stack trace, such as "#1 0x4006ff in kept /src/demo.c:5:46". */
#ifndef PARSE_MEMPROF_FRAME_H
#define PARSE_MEMPROF_FRAME_H

#include "model/frame.h"

struct memprof_frame {
    uint64_t index;
    uint64_t address;
    struct text symbol; /* the rest of the line */
};

bool memprof_frame_find(struct text line, struct memprof_frame *frame);
/* They point into the line. */
struct frame memprof_frame_parts(const struct memprof_frame *frame);

#endif
