/* The change in each owner's bytes between two trees, which may be of different builds. */
#ifndef ANALYZE_DIFF_H
#define ANALYZE_DIFF_H

#include "analyze/changes.h"

/* Start from {0}. Must not move once initialized. */
struct diff {
    struct ranking sides[SIDES];
    struct changes changes;

    /* Call paths are matched by their names. */
    struct symbols by_name[SIDES];
    struct intern names;
    uint32_t (*children)[SIDES]; /* by name: scratch, all 0 between uses */
    size_t child_capacity;
};

/*
 * Shares the names of two views, which may be one, before they read any tree. If their bytes are of
 * different kinds, it adds a warning to the new side's selection.
 */
msprint_error *diff_prepare(struct view *const views[SIDES]);
msprint_error *diff_init(struct diff *diff, struct view *const views[SIDES],
                         const struct view_tree *const trees[SIDES]);
void diff_deinit(struct diff *diff);
/* What moved most in this direction: a row, or else the unattributed bytes, overhead or stack. */
struct change diff_main_cause(const struct diff *diff, bool is_rise);
/* Names the caller that most of a row's change came through, if its owner has others too. */
msprint_error *diff_find_caller(struct diff *diff, struct change *row);
/* Appends the call path of a row that went furthest the way that the row did. */
msprint_error *diff_path(struct diff *diff, const struct change *row, struct call_path *path);

#endif
