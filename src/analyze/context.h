/* Corrects what a frame says of itself by the stack that it stands in. */
#ifndef ANALYZE_CONTEXT_H
#define ANALYZE_CONTEXT_H

#include "model/tree.h"

/*
 * Gives the tree's nodes derived frames where they need them: code that proves to be a runtime's
 * or a library's becomes so, and an inlined closure is named under its caller. The result depends
 * on no other tree. The table must be a copy.
 */
msprint_error *context_apply(struct frames *frames, struct tree *tree, bool has_other_counts);

#endif
