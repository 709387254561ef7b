/*
 * The browser's views: the owners, what grows, and the tree from main. All that differs between
 * them is in this table, and no other code asks which view it has.
 */
#ifndef TUI_VIEWS_H
#define TUI_VIEWS_H

#include "tui/rows.h"

/* One kind of list: the first that a view shows, or those that its rows lead to. */
struct list_ops {
    const char *name_title;
    const char *change_title; /* NULL if the rows show a change only while a snapshot is marked */
    const char *mark_message; /* says what marking a snapshot does */

    msprint_error *(*fill)(struct rows *rows, const struct rows_request *request);
    /* Appends which snapshots the rows' changes are between, if they have any. */
    void (*write_period)(const struct analysis *analysis, struct tree_pair trees,
                         struct buffer *out);
    /* A sentence for a list with no rows. */
    const char *(*why_empty)(const struct analysis *analysis, bool is_live);
    /* Fills in a row of code's sparkline, whose values start as 0. NULL if the rows have none. */
    void (*slice)(const struct analysis *analysis, const struct row *row, uint64_t *values,
                  size_t count);
};

struct view_ops {
    const char *name;      /* in the title */
    const char *root_name; /* starts the line that tells the place */
    struct call_shape shape;
    const struct list_ops *top;
    const struct list_ops *below;
    bool searches_all_depths; /* when no row matches */
    /*
     * The trees that it shows until the user chooses others, given the one that the other views
     * show. NULL if it shares theirs.
     */
    struct tree_pair (*own_trees)(const struct analysis *analysis, size_t shown);
};

enum { VIEW_COUNT = 3 };

/* In the order of the Tab key. */
extern const struct view_ops views[VIEW_COUNT];

#endif
