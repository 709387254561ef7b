/* For sources that list stacks in no order: gathers them into one snapshot and its tree. */
#ifndef PARSE_STACKS_H
#define PARSE_STACKS_H

#include "model/collector.h"
#include "model/merge.h"

struct stacks {
    struct intern labels;
    struct merge merge;
    uint64_t bytes; /* of all the stacks */
};

/* Deinit it even after a failure. */
msprint_error *stacks_init(struct stacks *stacks, struct text root_label);
/* Accepts one that is all zero. */
void stacks_deinit(struct stacks *stacks);

/* Moves *at, which starts as MERGE_ROOT, one frame outward. The caller keeps to LIMIT_DEPTH. */
msprint_error *stacks_descend(struct stacks *stacks, uint32_t *at, struct text label);
/* Ends a stack here. */
msprint_error *stacks_charge(struct stacks *stacks, uint32_t at, uint64_t bytes);
/* Yields the collector's next snapshot. Only the deinit can follow. */
msprint_error *stacks_yield(struct stacks *stacks, uint64_t time, struct collector *collector);

/* Writes the header of a source that names no command and has no clock. */
msprint_error *stacks_describe(struct header *header, enum measure measure);

#endif
