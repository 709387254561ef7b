/*
 * The one place that decides whether a profile's figures can be trusted to meet a limit. An error
 * says why not. A doubt that a sound profile can raise too is only a warning, added to the
 * selection's.
 */
#ifndef CHECK_VALIDATE_H
#define CHECK_VALIDATE_H

#include "check/budget.h"
#include "check/runs.h"

/* What a limit is held against. */
struct figure {
    uint64_t value;
    /* The most that it could be if lumps hid what it counts: any lumps, or only those that were
     * made after the recording, by a report or an export. */
    uint64_t value_with_lumps;
    uint64_t value_with_later_lumps;
    uint64_t missing; /* the most that one of its trees lacks, which may come on top of those */
};

/* That it is the whole of its run. */
msprint_error *validate_profile(struct selection *selection);
/* That it knows this figure. */
msprint_error *validate_figure(struct selection *selection, enum metric metric);
/* The threshold that the profile was recorded with, as in a frame. A lump above it is later. */
uint64_t validate_recorded_threshold(const msprint_profile *profile);
/* Whether a report or an export made the lump, and so hid more than the recording did. */
bool validate_lump_is_later(const struct frame *lump, uint64_t recorded_threshold);
/* That a value which is at most this much would be so with nothing hidden. */
msprint_error *validate_pass(struct selection *selection, const struct limit *limit,
                             const struct figure *figure, uint64_t most);
/* That two runs can be compared. */
msprint_error *validate_baseline(const struct run *baseline, const struct run *run,
                                 struct warnings *warnings);

#endif
