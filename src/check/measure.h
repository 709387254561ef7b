/* The figure that each limit is on, as one profile has it, and the owners behind that figure. */
#ifndef CHECK_MEASURE_H
#define CHECK_MEASURE_H

#include "analyze/growth.h"
#include "check/matcher.h"
#include "check/validate.h"

/* Must not move once initialized. */
struct measurement {
    const struct limit *limit;
    struct figure figure;

    bool has_owners;
    struct view *view;
    struct view_tree owners_tree; /* unless the limit is on growth */
    struct ranked_rows growers;   /* if it is */
    size_t tree;                  /* for an owner's limit: the index of the one with the figure */
    uint64_t usual;               /* likewise: the upper quartile of its trees */
    uint64_t tooth;               /* likewise, if it keeps rising and falling: its largest rise */
    uint64_t snapshot_number;     /* whose tree the owners are from */
    uint64_t tree_value;          /* the figure in that snapshot */

    /* For a limit on allocations, which are another count and ignore the window. */
    struct selection counted;
    struct view counted_view;

    struct growth growth;
    struct owner_matcher matcher;
    struct samples matching;
};

/* One for each limit of a budget. Start from {0}. Must not move once initialized. */
struct measurements {
    struct view view;
    struct measurement *list;
    size_t count;
};

/* Chooses the trees that the figures and their owners need. Returns NULL if that is all of them. */
const struct store_settings *measurements_plan(const struct budget *budget,
                                               struct store_settings *trees);

/*
 * An error if the profile is not valid for a check, or lacks a figure. The arguments must outlive
 * the measurements, and warnings go to the selection's. Deinit them even after a failure.
 * The profile on the other side of a comparison, which may be NULL, names inlined frames.
 */
msprint_error *measurements_init(struct measurements *all, struct selection *selection,
                                 const struct budget *budget, const struct owner_rules *rules,
                                 const msprint_profile *other, enum side side);
/* Sets has_owners, unless the figure has none or the profile no tree. */
msprint_error *measurements_find_owners(struct measurements *all, size_t index);
void measurements_deinit(struct measurements *all);

#endif
