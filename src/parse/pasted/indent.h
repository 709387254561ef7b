/* Finds the shape of a printed tree from its indentation. */
#ifndef PARSE_PASTED_INDENT_H
#define PARSE_PASTED_INDENT_H

#include "parse/pasted/nodes.h"

/* Sets each node's parent and has_bar. The error shows where the stems prove lines missing. */
msprint_error *report_indent_shape(struct printed_tree *tree);

#endif
