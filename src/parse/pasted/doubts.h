/* What makes a pasted report less than certain. Each kind draws one warning, however frequent. */
#ifndef PARSE_PASTED_DOUBTS_H
#define PARSE_PASTED_DOUBTS_H

#include "model/profile.h"

enum doubt {
    DOUBT_NO_HEADER,
    DOUBT_RAW_LINES,
    DOUBT_TREES_OMITTED,
    DOUBT_LIST_CUT,
    DOUBT_OTHER_NODES,
    /* These touch the stacks. */
    DOUBT_OTHER_TEXT,
    DOUBT_NOTE,
    DOUBT_CLIPPED,
    DOUBT_NO_ROOT,
    DOUBT_SEVERAL_SHAPES,
    DOUBT_SHAPE_UNPROVEN,
    DOUBT_SHORT_SUM,
    DOUBT_OPEN_END,
    DOUBT_KINDS,
};

/* Start from {0}. */
struct doubts {
    struct {
        uint64_t places[8]; /* the first few lines or snapshots */
        size_t count;
    } of[DOUBT_KINDS];
};

void doubts_add(struct doubts *doubts, enum doubt kind, uint64_t place);
/* Whether some bytes may be under the wrong name or caller. */
bool doubts_touch_stacks(const struct doubts *doubts);
msprint_error *doubts_warn(const struct doubts *doubts, msprint_profile *profile);

#endif
