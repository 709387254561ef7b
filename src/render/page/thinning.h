/* Which trees the HTML page has room for, and how much of each. */
#ifndef RENDER_PAGE_THINNING_H
#define RENDER_PAGE_THINNING_H

#include "render/page/names.h"

/* Goes through one side's trees. Must not move once initialized. */
struct thinning {
    /* The tree that it has reached. */
    const struct point *point;
    struct call_tree owners; /* only the root's children */
    struct call_tree calls[DIRECTIONS];
    double floor;   /* the percentage of the tree below which entries are left out */
    uint64_t least; /* that floor in bytes */

    const struct timeline *timeline;
    struct page_side *names;
    const char *whose; /* for the notes */
    bool only_chosen;
    size_t stride;
    size_t trees_left;
    size_t nodes_left;
    size_t chosen_nodes;
    size_t level;           /* of the floor */
    struct samples samples; /* those that the call trees are made of */

    size_t kept_trees;
    size_t thinned_trees;
    double highest_floor;
    bool has_cut_stacks;
};

/*
 * The side gets one of so many parts of a page's nodes. Of a baseline, and of a count that is the
 * same in every tree, only the chosen tree is kept.
 */
void thinning_init(struct thinning *thinning, struct page *page, enum side side, size_t parts);
void thinning_deinit(struct thinning *thinning);

/* Moves on to the next tree that is kept. After the last, the point is NULL. */
msprint_error *thinning_next(struct thinning *thinning);
/* After the last tree: adds a note for each kind of thinning. */
msprint_error *thinning_describe(const struct thinning *thinning, struct warnings *notes);

/* For a child of the root of its owners. */
static inline bool thinning_keeps_row(const struct thinning *thinning, uint32_t node)
{
    return call_is_code(thinning->owners.nodes[node].key) &&
           call_amount(&thinning->owners, node) >= number_max(thinning->least, 1);
}

/* For a node of one of its calls. */
static inline bool thinning_keeps(const struct thinning *thinning, const struct call_tree *calls,
                                  uint32_t node)
{
    return calls->nodes[node].first_child && call_amount(calls, node) >= thinning->least;
}

#endif
