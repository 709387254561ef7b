/*
 * A cut in a tree's last chain of callers leaves every sum and stem right. Only the blank line
 * after the leaf shows it, and pasting may drop that: everywhere, or just at the end.
 */
#ifndef PARSE_PASTED_END_H
#define PARSE_PASTED_END_H

#include "parse/pasted/nodes.h"

/* What surrounds a tree's last node. */
struct tree_ending {
    bool is_last_snapshot;
    bool keeps_blank_lines;
    bool table_goes_on; /* with no other text before its titles */
    bool lacks_final_feed;
    uint64_t last_line; /* of the text; UINT64_MAX while more may come */
};

/* An error if the tree is cut, and a warning on the profile if it may be. */
msprint_error *report_check_end(const struct printed_tree *tree, const struct tree_ending *ending,
                                msprint_profile *profile);

#endif
