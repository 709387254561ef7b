/*
 * A profile in memory: its header, the table of snapshots, and the trees that were kept. Once
 * loaded it never changes; analyze/selection.h looks at a part of one.
 */
#ifndef MODEL_PROFILE_H
#define MODEL_PROFILE_H

#include "model/frames.h"
#include "model/provenance.h"
#include "model/samples.h"
#include "model/tree_spool.h"

/* A snapshot's tree, in the forms that the store was asked to keep: see model/store.h. */
struct stored_tree {
    struct snapshot snapshot;
    struct samples samples;
    msprint_node *nodes; /* NULL if they are spooled, or were not kept */
    struct spooled_tree spooled;
    uint64_t position; /* of its first line in the file */
    bool has_excess;   /* somewhere, children sum to more than their parent */
};

void stored_tree_deinit(struct stored_tree *tree);

struct msprint_profile {
    struct buffer name; /* the file, or ARCHIVE:MEMBER */
    struct header header;
    struct provenance provenance;
    bool lists_by_number; /* as the report that it was read from did, which was of a window */

    struct snapshot *snapshots;
    size_t snapshot_count;
    size_t snapshot_capacity;
    size_t dropped_count; /* snapshots that the file has and the table has not */

    struct stored_tree *trees; /* in the file's order */
    size_t tree_count;
    size_t tree_capacity;
    struct tree_spool *spools;
    struct frames frames;
    struct stacks stacks; /* of the samples */

    /* By snapshot, if those are the runs of a model/run_table.h; otherwise NULL. */
    struct text *run_names;
    struct intern run_name_texts;

    struct warnings warnings;
};

/* NULL if memory ran out. */
msprint_profile *profile_create(const char *name);
/* Accepts NULL. */
void profile_destroy(msprint_profile *profile);

static inline const char *profile_name(const msprint_profile *profile)
{
    return buffer_string(&profile->name);
}

/* Empty unless each snapshot is a run of its own. */
static inline struct text profile_run_name(const msprint_profile *profile,
                                           const struct snapshot *snapshot)
{
    return profile->run_names ? profile->run_names[snapshot->number] : TEXT("");
}

/* Call it once the measure is known and the last label has been added. */
msprint_error *profile_complete_frames(msprint_profile *profile);
/* Whether any snapshot does. */
bool profile_has_heap(const msprint_profile *profile);
/* The largest total of live bytes. */
uint64_t profile_peak(const msprint_profile *profile);
/* NULL if the snapshot has no tree, or its tree was not kept. */
const struct stored_tree *profile_tree(const msprint_profile *profile,
                                       const struct snapshot *snapshot);
/* The first tree of an xtree file that is a tally of this count, or NULL. */
const struct stored_tree *profile_tally(const msprint_profile *profile, enum count count);
/* Gives an xtree file's tree of live bytes the samples of its tallies, as its other counts. */
msprint_error *profile_attach_tallies(msprint_profile *profile);
/* Whether the trees that were kept have this count. */
bool profile_has_count(const msprint_profile *profile, enum count count);

#endif
