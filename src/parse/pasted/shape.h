/* Finds each printed node's parent, and whether the tree is whole. */
#ifndef PARSE_PASTED_SHAPE_H
#define PARSE_PASTED_SHAPE_H

#include "parse/pasted/printed_tree.h"

/* What surrounds a tree's last node. */
struct tree_ending {
    bool is_last_snapshot;
    bool is_fragment;
    bool keeps_blank_lines;
    bool table_goes_on; /* with no other text before its titles */
    bool lacks_final_feed;
    uint64_t last_line; /* of the text; UINT64_MAX while more may come */
};

/* Links the tree. After ERROR_DAMAGED, only its trustworthy nodes are left, which may be none. */
msprint_error *shape_tree(struct printed_tree *tree, const struct tree_ending *ending,
                          uint64_t snapshot);

/* The rest are the methods that shape_tree tries. Each sets parent and has_bar. */

/* Returns 0, or the first node that contradicts those above, or count if more should follow. */
size_t shape_by_indent(struct printed_tree *tree);
/* Drops the nodes whose parent is uncertain. */
void shape_keep_certain_nodes(struct printed_tree *tree, bool keeps_leading_spaces);

enum shape {
    SHAPE_NO_TREE,
    SHAPE_GAVE_UP,
    SHAPE_ONE_TREE,   /* from here on, the tree has a shape */
    SHAPE_ONE_SO_FAR, /* gave up looking for a second */
    SHAPE_SEVERAL,
};

/* If the tree is_cut, any number of nodes may be missing at its end. */
msprint_error *shape_by_sums(struct printed_tree *tree, bool trusts_depths, enum shape *fit);

#endif
