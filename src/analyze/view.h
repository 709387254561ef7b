/* Narrows a freshly loaded profile to what a command was asked to look at. */
#ifndef ANALYZE_VIEW_H
#define ANALYZE_VIEW_H

#include "analyze/filter.h"
#include "model/store.h"

struct time_bound {
    enum { BOUND_NONE, BOUND_TIME, BOUND_PERCENT } kind;
    uint64_t time;
    double percent; /* of the last snapshot's time */
};

struct view {
    struct time_bound from;
    struct time_bound to;
    struct filter filter;
};

static inline bool view_has_window(const struct view *view)
{
    return view->from.kind != BOUND_NONE || view->to.kind != BOUND_NONE;
}

enum view_purpose {
    /* Changes only what the options ask for. */
    VIEW_AS_WRITTEN,
    /*
     * Also drops an xtree file's tallies and *settles* each tree: no node's children then sum to
     * more than it has, so the own bytes of all nodes sum to the root.
     */
    VIEW_FOR_ANSWERS,
};

/* Leaves at least one snapshot, or fails. Warnings go to the profile. */
msprint_error *view_apply(const struct view *view, enum view_purpose purpose,
                          msprint_profile *profile);

/* The tree for --at, or an error that says why there is none. Warns if it is not the peak's own. */
msprint_error *view_choose_tree(msprint_profile *profile, struct tree_choice choice,
                                const struct tree **tree);

#endif
