/* What each process of a recording has left in the folder, and what is wrong with it. */
#ifndef RECORD_OUTCOMES_H
#define RECORD_OUTCOMES_H

#include "base/warnings.h"
#include "record/recording.h"

enum outcome_kind {
    OUTCOME_WHOLE,
    OUTCOME_CUT,        /* its profile can be read, but may lack its end */
    OUTCOME_CHECKPOINT, /* only its last checkpoint is there */
    OUTCOME_LOST,
};

/* Why a process's peak is not known. */
enum fault {
    FAULT_NONE,
    FAULT_UNFINISHED, /* it was killed, still runs, or became a program that was not followed */
    FAULT_ABORTED,    /* Valgrind gave up */
    FAULT_UNWRITTEN,  /* its files could not be written whole */
    FAULT_STATIC,
    FAULT_EXEC,       /* it replaced itself; the next program has an outcome of its own */
    FAULT_PID_REUSED, /* a later process has overwritten its files */
};

struct outcome {
    pid_t pid;
    enum outcome_kind kind;
    enum fault fault;
    struct log *log;
    bool is_program; /* the one that we started */
    bool is_wanted;  /* by the request */
    uint64_t peak;   /* the largest total, in bytes */
};

static inline const char *outcome_command(const struct outcome *outcome)
{
    return buffer_string(&outcome->log->command);
}

static inline bool outcome_lacks_inlined(const struct outcome *outcome)
{
    return outcome->log->lacks_dwarf5 || outcome->log->start->lacks_dwarf5;
}

/* Start from {0}. */
struct outcomes {
    struct outcome *list; /* the lost ones last; else the wanted first, by falling peak */
    size_t count;
    size_t profile_count;   /* of those that are not lost */
    size_t fault_count;     /* of those that are wanted and have a fault */
    bool has_own_allocator; /* it seems so for some process, but we do not know which */
};

/* Deinit them even after a failure. */
msprint_error *outcomes_collect(struct outcomes *outcomes, const struct recording *recording);
void outcomes_deinit(struct outcomes *outcomes);

/* Adds a message that names the command, its fault and the cure. */
msprint_error *outcome_explain(const struct outcome *outcome, const struct recording *recording,
                               struct warnings *messages);

#endif
