/* Finds a snapshot in a table by what it is. */
#ifndef MODEL_CHOICE_H
#define MODEL_CHOICE_H

#include "model/record.h"

/* Names one of the snapshots that have a tree. */
struct tree_choice {
    enum {
        CHOICE_PEAK,      /* the largest total */
        CHOICE_MOST_HEAP, /* the largest heap */
        CHOICE_LAST,
        CHOICE_NUMBER,  /* the first with this number */
        CHOICE_INDEX,   /* the tree with this index in the file */
        CHOICE_PERCENT, /* the nearest in time to this share of the run; only a selection finds it
                         */
    } kind;
    uint64_t number; /* or the share, in CHOICE_PARTS_IN_PERCENT */
};

enum { CHOICE_PARTS_IN_PERCENT = 1000000 };

/* Whether the choice takes this later snapshot over the best so far, which may be NULL. */
bool choice_prefers(struct tree_choice choice, const struct snapshot *later,
                    const struct snapshot *best);
/* NULL if none fits. */
const struct snapshot *choice_find(struct tree_choice choice, const struct snapshot *table,
                                   size_t count);

/* The largest total, with or without a tree; on a tie, one with a tree. The count is not 0. */
const struct snapshot *snapshots_peak(const struct snapshot *table, size_t count);
/* The last that Massif marked as the peak, or NULL. */
const struct snapshot *snapshots_marked(const struct snapshot *table, size_t count);

#endif
