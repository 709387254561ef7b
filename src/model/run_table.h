/*
 * Many runs as one profile, whose snapshots are one tree of each run. Frames and stacks are shared
 * as the runs are added, so a run costs only its samples.
 */
#ifndef MODEL_RUN_TABLE_H
#define MODEL_RUN_TABLE_H

#include "model/profile.h"

struct run_column {
    char *name;
    struct buffer command;
    msprint_error *failure; /* if not NULL, the run could not be read, and has only a name */
    struct provenance provenance;
    struct stored_tree tree; /* until the table is finished */
    uint64_t snapshot_number;
    bool is_one_moment; /* as a file of vgdb's is */
    struct text title;  /* of its group, within its command */
    uint32_t group;     /* the same for the runs of one program */
    size_t place;       /* in the order of adding; once finished, among the profile's snapshots */
};

/* Start from {0}. */
struct run_table {
    msprint_profile *profile; /* whoever takes it sets this to NULL */
    struct run_column *columns;
    size_t count;
    size_t capacity;
    struct warnings warnings;
};

/* The snapshot need not have a tree. */
msprint_error *run_table_add(struct run_table *table, const msprint_profile *run,
                             const struct snapshot *snapshot);
/* Takes over the failure, which names its file. */
msprint_error *run_table_add_failure(struct run_table *table, msprint_error *failure);
/* Drops the runs of this name. */
void run_table_retract(struct run_table *table, const char *name);
/* Moves another table's runs to the end, in the natural order of their names. */
msprint_error *run_table_move(struct run_table *table, struct run_table *more);
/*
 * Puts each program's runs together, and completes the profile. Some run must have been read. Runs
 * whose bytes measure different things are refused.
 */
msprint_error *run_table_finish(struct run_table *table, const char *name);
void run_table_deinit(struct run_table *table);

#endif
