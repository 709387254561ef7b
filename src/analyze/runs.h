/* What `summary` and `check` keep of each of many profiles, once the profile itself is gone. */
#ifndef ANALYZE_RUNS_H
#define ANALYZE_RUNS_H

#include "analyze/diff.h"
#include "analyze/summary.h"

/* The owners behind one broken limit. */
struct blame {
    bool is_known;
    struct snapshot snapshot; /* whose tree it is from */
    struct change *rows;      /* against the baseline if there is one, else against nothing */
    size_t count;
    struct intern strings; /* that the rows point into */
};

struct run {
    struct buffer name;
    struct buffer command;
    enum time_unit time_unit;
    enum measure measure;
    struct summary summary;
    struct blame *blames; /* by metric; NULL unless a limit was broken */
};

/* Start from {0}. */
struct runs {
    struct run *list;
    size_t count;
    size_t capacity;
    msprint_error **failures; /* of the files that could not be used */
    size_t failure_count;
    size_t failure_capacity;
    struct warnings warnings;
};

/* The new run is the last. */
msprint_error *runs_add(struct runs *runs, const msprint_profile *profile,
                        const struct summary *summary);
/* Takes over the failure. */
msprint_error *runs_add_failure(struct runs *runs, msprint_error *failure);
/* Moves all of more to the end; more still needs its deinit. */
msprint_error *runs_move(struct runs *runs, struct runs *more);
void runs_sort_by_peak(struct runs *runs);
void runs_deinit(struct runs *runs);

/* Keeps at most this many of the rows that rose, with copies of their texts. */
msprint_error *run_blame(struct run *run, enum metric metric, const struct snapshot *snapshot,
                         const struct diff *diff, size_t most_rows);

#endif
