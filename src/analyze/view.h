/*
 * The table under every answer. Its rows are the profile's stacks, each with its sites and its
 * owner, after the filters. Its columns are the trees of a selection, as lists of samples. A stack
 * is worked out once, when the first tree that has it is read.
 */
#ifndef ANALYZE_VIEW_H
#define ANALYZE_VIEW_H

#include "analyze/owner.h"
#include "analyze/selection.h"

/* The frames of all distinct stacks that are read: half a million at Massif's greatest depth. */
enum { VIEW_MOST_STEPS = 100000000 };

struct view_stack {
    uint32_t first; /* the index of its innermost site in the view's steps */
    uint16_t depth; /* a lump can only be its last site */
    struct owner owner;
    uint32_t owner_site; /* NO_SITE if it is unattributed */
    uint32_t via;        /* the same for all stacks that agree from the allocator to their owner */
};

/* Unless it says otherwise, a figure is of the selected count, and of the stacks that are kept. */
struct view_tree {
    const struct snapshot *snapshot; /* one of the selection's detailed snapshots */
    const struct samples *samples;   /* of all counts, and before the filters */
    uint64_t total;
    uint64_t totals[COUNT_KINDS];
    uint64_t unattributed;
    uint64_t cut_off;   /* of that, what was lost from a text that was cut short */
    uint64_t stackless; /* likewise, what the root holds and none of its children */
    uint64_t concealed; /* what may be any owner's: that, and the stacks whose owner is in doubt */
    uint64_t most_hidden; /* that one call path can hold here without being shown */
    uint64_t untested;    /* in lumps that --focus could not see into, and so dropped */
    uint64_t missing;     /* what the snapshot has, and the tree as it was read has not */
};

/* Must not move once initialized. For one thread at a time. */
struct view {
    struct selection *selection;
    struct owner_rules rules;
    struct frames named_frames; /* only a list: see view_learn_names */
    struct sites sites;
    struct symbols symbols; /* as the rules name them */

    struct view_tree *trees; /* by index among the detailed snapshots */
    uint32_t *by_stack;      /* for each stack of the profile: see view_stack_of */
    struct view_stack *stacks;
    size_t stack_count;
    size_t stack_capacity;
    uint32_t *steps;
    size_t step_count;
    size_t step_capacity;
    size_t steps_walked;
    size_t tested_sites;
    struct stacks vias;
    uint32_t overhead_sites[OVERHEAD_KINDS]; /* each + 1 */
    struct intern texts;
};

/* The selection and the rules' pattern must outlive the view. Warnings go to the selection's. */
void view_init(struct view *view, struct selection *selection, const struct owner_rules *rules);
/* Accepts one that is all zero. */
void view_deinit(struct view *view);

/*
 * For a comparison, before any tree is read: see analyze/shared_names.h. The other profile, which
 * may be the view's own, must outlive the view.
 */
msprint_error *view_learn_names(struct view *view, const msprint_profile *other, bool yields);

/* Gives the tree of the detailed snapshot with this index. It lasts as long as the view. */
msprint_error *view_read(struct view *view, size_t index, const struct view_tree **tree);
/* Fills in all of view->trees. */
msprint_error *view_read_all(struct view *view);
/* As view_read, of the snapshot that --at names. */
msprint_error *view_choose(struct view *view, struct tree_choice choice,
                           const struct view_tree **tree);

enum { VIEW_UNREAD, VIEW_DROPPED, VIEW_UNTESTED, VIEW_FIRST_KEPT };

/* For a sample of a tree that was read; NULL if the filters drop it. It moves with the next read.
 */
static inline const struct view_stack *view_stack_of(const struct view *view,
                                                     const struct sample *sample)
{
    uint32_t entry = view->by_stack[sample->stack];
    return entry < VIEW_FIRST_KEPT ? NULL : &view->stacks[entry - VIEW_FIRST_KEPT];
}

static inline const struct site *view_site(const struct view *view, const struct view_stack *stack,
                                           size_t at)
{
    return &view->sites.list[view->steps[stack->first + at]];
}

/* The lump that a stack ends in, or NULL. */
static inline const struct frame *view_lump(const struct view *view, const struct view_stack *stack)
{
    const struct frame *last =
        stack->depth ? view_site(view, stack, stack->depth - 1U)->frame : NULL;
    return last && last->is_lump ? last : NULL;
}

/* The most that one of the places in a lump of this amount can hold. */
uint64_t view_most_in_place(const struct view_tree *tree, const struct frame *lump,
                            uint64_t amount);

/* The amount of a tree that lies in stacks for which stack_is_cut_short. */
uint64_t view_sum_cut_short(const struct view *view, const struct view_tree *tree);
/* As owner_write_via, for a stack that has an owner. The text lasts as long as the view. */
msprint_error *view_via(struct view *view, const struct view_stack *stack, struct text *via);

#endif
