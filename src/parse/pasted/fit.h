/* Finds the shape of a printed tree that has lost its indentation. */
#ifndef PARSE_PASTED_FIT_H
#define PARSE_PASTED_FIT_H

#include "parse/pasted/nodes.h"

enum fit_result {
    FIT_NO_TREE,
    FIT_GAVE_UP,
    FIT_ONE_TREE,
    FIT_ONE_SO_FAR, /* gave up looking for a second */
    FIT_SEVERAL,
};

/*
 * From FIT_ONE_TREE on, sets each node's parent and has_bar. *steps_used starts at 0 for a report,
 * and keeps the work on all its trees in proportion to their size.
 */
msprint_error *report_fit_shape(struct printed_tree *tree, uint64_t *steps_used,
                                enum fit_result *result);

#endif
