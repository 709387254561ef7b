/* The rows of one tree, largest first: what `top` shows, and one side of a comparison. */
#ifndef ANALYZE_RANKING_H
#define ANALYZE_RANKING_H

#include "analyze/call_tree.h"

struct ranked_row {
    struct symbol symbol;        /* with its heaviest line */
    struct text via;             /* of an owner: see owner_write_via */
    const struct symbol *caller; /* of a row of growth; otherwise NULL */
    uint32_t node;               /* in the call tree */
    uint64_t amount;             /* of the selected count */
    uint64_t amounts[COUNT_KINDS];
};

/* Start from {0}. */
struct ranked_rows {
    struct ranked_row *list;
    size_t count;
    size_t count_with_empty; /* those follow that have only some other count */
    size_t capacity;
    const struct view_tree *tree; /* whose lumps may hide a row; or NULL */
};

/* A row with no amount must come after all that have one. */
msprint_error *ranked_rows_add(struct ranked_rows *rows, struct ranked_row row);

/* Start from {0}. It can be filled again. */
struct ranking {
    struct view *view;
    const struct view_tree *tree;
    struct call_tree calls;
    struct ranked_rows rows;
    uint64_t unattributed[COUNT_KINDS];
};

/* The rows are the children of the call tree's root that are code. */
msprint_error *ranking_fill(struct ranking *ranking, struct view *view,
                            const struct view_tree *tree, struct call_shape shape);
/* Likewise, for the tree that --at names. */
msprint_error *ranking_choose(struct ranking *ranking, struct view *view, struct tree_choice choice,
                              struct call_shape shape);
void ranking_deinit(struct ranking *ranking);

/* Appends a row's heaviest stack. The shape must be by site. */
msprint_error *ranking_heaviest_path(struct ranking *ranking, const struct ranked_row *row,
                                     struct call_path *path);
/* Whether owners with no name hold most of what has an owner. */
bool ranking_is_mostly_nameless(const struct ranking *ranking);

#endif
