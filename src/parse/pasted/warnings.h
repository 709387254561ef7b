/* Collects the problems of a pasted report, so that each kind gives one warning however often. */
#ifndef PARSE_PASTED_WARNINGS_H
#define PARSE_PASTED_WARNINGS_H

#include "model/profile.h"

enum paste_warning {
    WARNING_NO_HEADER,
    WARNING_RAW_LINES,
    WARNING_TREES_OMITTED,
    WARNING_LIST_CUT,
    WARNING_OTHER_NODES,
    /* The rest affect the stacks. */
    WARNING_OTHER_TEXT,
    WARNING_NOTE,
    WARNING_CLIPPED,
    WARNING_NO_ROOT,
    WARNING_SEVERAL_SHAPES,
    WARNING_SHAPE_UNPROVEN,
    WARNING_SHORT_SUM,
    WARNING_OPEN_END,
    WARNING_KINDS,
};

/* Start from {0}. */
struct paste_warnings {
    struct {
        uint64_t places[8]; /* the first few lines or snapshots */
        size_t count;
    } of[WARNING_KINDS];
};

void paste_warnings_add(struct paste_warnings *warnings, enum paste_warning kind, uint64_t place);
/* Whether some bytes may be under the wrong name or caller. */
bool paste_warnings_affect_stacks(const struct paste_warnings *warnings);
msprint_error *paste_warnings_emit(const struct paste_warnings *warnings, msprint_profile *profile);

#endif
