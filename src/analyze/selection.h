/*
 * What a question looks at in a profile: a window of its time, some of its stacks, one of its
 * counts. The profile stays whole. Its trees are read through a view, or by a tree_reader.
 */
#ifndef ANALYZE_SELECTION_H
#define ANALYZE_SELECTION_H

#include "analyze/filter.h"
#include "model/store.h"

struct time_bound {
    enum { BOUND_NONE, BOUND_TIME, BOUND_PERCENT } kind;
    uint64_t time;
    double percent; /* of the run */
};

/* {0} selects all of the live bytes, for an answer. */
struct selection_options {
    struct time_bound from;
    struct time_bound to;
    struct filter filter;
    enum count count;
    bool as_written;    /* for copies of a profile, which need its trees as nodes */
    bool keeps_tallies; /* of an xtree file, as a copy always does */
};

/* How to read a file so that the chosen trees, or with NULL all of them, can be selected. */
struct collector_plan selection_plan(const struct selection_options *options,
                                     const struct store_settings *choices);
bool selection_has_window(const struct selection_options *options);

/* For one thread at a time. */
struct selection {
    const msprint_profile *profile;
    struct selection_options options;
    struct provenance provenance;
    uint64_t start_time;              /* of the window; otherwise 0 */
    const struct snapshot *snapshots; /* at least one */
    size_t snapshot_count;
    struct snapshot *detailed; /* the snapshots whose trees can be read */
    size_t tree_count;

    struct snapshot *own_snapshots;

    /* What reading the trees has found amiss, for selection_warn. */
    struct filter_notes filter_notes;
    const struct snapshot *first_with_excess;
    const struct snapshot *first_with_missing;
    struct warnings warnings;
};

/* The profile and the patterns must outlive it. Deinit it even after a failure. */
msprint_error *selection_init(struct selection *selection, const msprint_profile *profile,
                              const struct selection_options *options);
void selection_deinit(struct selection *selection);

static inline const struct snapshot *selection_peak(const struct selection *selection)
{
    return snapshots_peak(selection->snapshots, selection->snapshot_count);
}

/* Whether the largest snapshot is known to be the peak. In part of a run, only the mark tells. */
bool selection_knows_peak(const struct selection *selection);
/* Whether that is known, and a detailed snapshot has as many live bytes as any in the window. */
bool selection_is_peak(const struct selection *selection, const struct snapshot *snapshot);
/* False for a profile of one moment or of a few chosen ones, where no chart can be drawn. */
bool selection_has_timeline(const struct selection *selection);

/* Its place among the detailed snapshots; NULL if its tree cannot be read. */
const struct snapshot *selection_detailed(const struct selection *selection,
                                          const struct snapshot *snapshot);
/* The one of the detailed snapshots for --at, or an error that says why there is none. */
msprint_error *selection_choose(struct selection *selection, struct tree_choice choice,
                                const struct snapshot **snapshot);
/* What to do about having no tree, or too few: a clause that is worded for the profile at hand. */
const char *selection_advice_for_trees(const struct selection *selection);

#define ADVICE_FOR_NO_HEAP                                                                         \
    "Massif saw no allocation; is the program linked statically, or has it an allocator of its "   \
    "own?"

/* Hands over what was found amiss in the trees that were read since the last call. */
msprint_error *selection_warn(struct selection *selection, struct warnings *warnings);

#endif
