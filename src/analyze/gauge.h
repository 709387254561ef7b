/* The figure that one limit is on, as one profile has it, and the owners behind that figure. */
#ifndef ANALYZE_GAUGE_H
#define ANALYZE_GAUGE_H

#include "analyze/budget.h"
#include "analyze/owner_series.h"

/* Must not move once initialized. */
struct gauge {
    const struct limit *limit;
    uint64_t value;
    /* The most that it could be if lumps hid what it counts: any lumps, or only those that were
     * made after the recording, by a report or an export. */
    uint64_t value_with_lumps;
    uint64_t value_with_later_lumps;
    uint64_t missing; /* the most that one of its trees lacks, which may come on top of those */

    bool has_owners;
    struct attribution owners;
    uint64_t snapshot_number; /* whose tree they are from */
    uint64_t tree_value;      /* the figure in that snapshot */

    struct selection counted; /* what the owners' texts may lie in */
    struct ranking ranking;
    struct owner_series series;
    struct copy_key *methods; /* sorted: those that the limit's pattern matches */
    size_t method_count;
};

/* One for each limit of a budget. Start from {0}. */
struct gauges {
    struct selection *selection;
    const struct owner_rules *rules;
    struct gauge *list;
    size_t count;
};

/* Chooses the trees that the gauges and their owners need. Returns NULL if that is all of them. */
const struct store_settings *gauges_plan(const struct budget *budget, struct store_settings *trees);

/*
 * An error if the profile cannot be vouched for, or lacks a figure. The arguments must outlive the
 * gauges, and warnings go to the selection's. Deinit the gauges even after a failure.
 */
msprint_error *gauges_init(struct gauges *gauges, struct selection *selection,
                           const struct budget *budget, const struct owner_rules *rules);
/* Sets has_owners, unless the figure has none or the profile no tree. */
msprint_error *gauges_find_owners(struct gauges *gauges, size_t index);
void gauges_deinit(struct gauges *gauges);

#endif
