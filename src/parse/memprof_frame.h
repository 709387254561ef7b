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

/* MemProf keeps the stack that started each thread among those that allocated. */
bool memprof_frame_starts_thread(const struct frame *parts);
/* Whether it could be of the C library's symbol look-up, which MemProf calls as it starts. */
bool memprof_frame_may_be_start_up(const struct frame *parts);

#endif
