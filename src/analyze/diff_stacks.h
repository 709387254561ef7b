/* For each owner that changed, the call path that changed most. Paths are matched by their names.
 */
#ifndef ANALYZE_DIFF_STACKS_H
#define ANALYZE_DIFF_STACKS_H

#include "analyze/call_stack.h"
#include "analyze/diff.h"
#include "model/paths.h"

struct diff_stacks {
    struct intern names;
    struct paths numbering; /* the first step of a path is its row */
    struct changed_path *paths;
    size_t capacity;
};

/* The diff is that of the two sides, which must outlive this. Deinit it even after a failure. */
msprint_error *diff_stacks_init(struct diff_stacks *stacks, struct ranking sides[SIDES],
                                const struct diff *diff);
void diff_stacks_deinit(struct diff_stacks *stacks);
/* Appends the stack of a row of the diff. */
msprint_error *diff_stacks_get(const struct diff_stacks *stacks, size_t row,
                               struct call_stack *stack);

#endif
