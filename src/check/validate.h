/*
 * The one place that decides whether a profile's figures can be trusted to meet a limit. An error
 * says why not, and what to do. There are no warnings: a limit that may be broken does not pass.
 */
#ifndef CHECK_VALIDATE_H
#define CHECK_VALIDATE_H

#include "check/budget.h"
#include "check/runs.h"

/* What may hide a part of a figure. */
enum blind_spot {
    BLIND_LATER_LUMPS, /* that a report or an export made */
    BLIND_MISSING,     /* what a tree lacks of its snapshot, on top of those */
    BLIND_LUMPS,       /* of the recording */
    BLIND_NO_TREE,     /* snapshots that have none */
    BLIND_SPOTS
};

/* What a limit is held against. */
struct figure {
    uint64_t value;
    uint64_t bounds[BLIND_SPOTS]; /* the most that it could be, for each reason */
};

/* That it is the whole of its run. */
msprint_error *validate_profile(const struct selection *selection);
/* That it knows this figure. */
msprint_error *validate_figure(const struct selection *selection, enum metric metric);
/* The threshold that the profile was recorded with, as in a frame. A lump above it is later. */
uint64_t validate_recorded_threshold(const msprint_profile *profile);
/* Whether a report or an export made the lump, and so hid more than the recording did. */
bool validate_lump_is_later(const struct frame *lump, uint64_t recorded_threshold);
/* That a value which is at most this much would be so with nothing hidden. */
msprint_error *validate_pass(const struct limit *limit, const struct figure *figure, uint64_t most);
/* That two runs can be compared. */
msprint_error *validate_baseline(const struct run *baseline, const struct run *run);
/* That a rise on this figure which is within its limit says something. */
msprint_error *validate_rise(const struct run *baseline, const struct run *run, enum metric metric);

#endif
