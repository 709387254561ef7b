/* What each process of a recording has left in the folder. */
#ifndef RECORD_OUTCOMES_H
#define RECORD_OUTCOMES_H

#include "record/recording.h"

enum outcome_kind {
    OUTCOME_WHOLE,
    OUTCOME_CUT,        /* it was killed as it wrote its profile */
    OUTCOME_CHECKPOINT, /* it was killed, or still runs, and only its last checkpoint is there */
    OUTCOME_LOST,
};

struct outcome {
    pid_t pid;
    enum outcome_kind kind;
    bool is_program;       /* the one that we started */
    uint64_t peak;         /* the largest total, in bytes */
    struct buffer command; /* empty if lost */
    msprint_error *damage; /* why its profile cannot be read, if it wrote one; else NULL */
};

/* Start from {0}. */
struct outcomes {
    struct outcome *list; /* the largest peak first, and the lost ones last */
    size_t count;
    size_t capacity;
    size_t profile_count; /* of those that are not lost */
};

/* Deinit them even after a failure. */
msprint_error *outcomes_collect(struct outcomes *outcomes, const struct recording *recording);
void outcomes_deinit(struct outcomes *outcomes);

#endif
