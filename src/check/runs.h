/* What `summary` and `check` keep of each of many profiles, once the profile itself is gone. */
#ifndef CHECK_RUNS_H
#define CHECK_RUNS_H

#include "analyze/diff.h"
#include "analyze/summary.h"

/* A change in little room, since there may be a million, mostly of the same few owners. */
struct packed_change {
    uint32_t owner; /* a number among the runs' texts */
    bool may_be_hidden;
    uint64_t bytes[SIDES];
};

/* The owners behind one broken limit. */
struct blame {
    uint64_t snapshot_number; /* whose tree they are from */
    uint64_t tree_value;      /* the figure in that snapshot */
    size_t count;
    struct packed_change rows[]; /* against the baseline if there is one, else against nothing */
};

/* How a run stands to one limit. */
struct result {
    uint64_t value;
    uint64_t old_value;  /* of the run's baseline */
    uint64_t most;       /* that passes */
    bool is_limited;     /* false for a rise with no baseline */
    bool is_in_a_run;    /* for a baseline: some run that is paired with it has more than 0 */
    struct blame *blame; /* NULL unless it is over, and its owners are known */
};

static inline bool result_is_over(const struct result *result)
{
    return result->is_limited && result->value > result->most;
}

struct run {
    struct buffer name;
    size_t path_length;    /* of the file's part of the name; ":MEMBER" may follow */
    size_t relative_start; /* of the name within the directory or archive that was named */
    struct buffer command;
    enum time_unit time_unit;
    enum measure measure;
    bool ends_at_exit;
    bool has_no_timeline;
    bool is_window;
    struct recording_stamp stamp;
    struct summary summary;
    const struct run *baseline; /* or NULL */
    bool is_lesser;             /* a larger run has the same baseline, by its command */
    struct result *results;     /* by limit */
    size_t result_count;
};

bool run_is_over(const struct run *run);
/* Whether its name is the one that Valgrind makes from the process id, and so says nothing. */
bool run_is_numbered(const struct run *run);

static inline struct text run_relative_name(const struct run *run)
{
    return text_from(buffer_text(&run->name), run->relative_start);
}

/* Start from {0}. */
struct runs {
    struct run *list;
    size_t count;
    size_t capacity;
    msprint_error **failures; /* of the files that could not be used */
    size_t failure_count;
    size_t failure_capacity;
    struct warnings warnings;
    struct intern texts; /* of the blames */
    bool need_trees;     /* if they were read without any, their verdicts are not complete */
};

/* The new run is the last. */
msprint_error *runs_add(struct runs *runs, const struct selection *selection);

static inline struct run *runs_last(const struct runs *runs)
{
    return &runs->list[runs->count - 1];
}

void runs_drop_last(struct runs *runs);
/* Takes over the failure. */
msprint_error *runs_add_failure(struct runs *runs, msprint_error *failure);
/* Drops the run or the failure of this name, and its warnings. */
void runs_retract(struct runs *runs, const char *name);
/* Moves all of more to the end; more still needs its deinit. */
msprint_error *runs_move(struct runs *runs, struct runs *more);
void runs_sort_by_peak(struct runs *runs);
bool runs_are_over(const struct runs *runs);
void runs_deinit(struct runs *runs);

msprint_error *runs_pack_change(struct runs *runs, const struct change *change,
                                struct packed_change *packed);
/* Its texts are the runs'. */
struct change runs_unpack_change(const struct runs *runs, const struct packed_change *packed);

#endif
