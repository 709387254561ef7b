/* The callers and callees of a ranking's rows, to some depth. */
#ifndef ANALYZE_CALLS_H
#define ANALYZE_CALLS_H

#include "analyze/ranking.h"

enum { CALLS_MOST_DEPTH = 200, CALLS_MOST_ROWS = 1000000 };

struct calls_options {
    /* With these, the functions that match and all stacks through them. Else the owners and the
     * stacks that they own, without runtime frames. */
    struct pattern *functions;
    size_t depth;
    size_t most_functions;
};

/* The stacks that hold one chain of calls, from a function to this frame. */
struct call {
    struct symbol symbol;
    struct text via; /* of an owner; otherwise empty */
    uint64_t counts[COUNT_KINDS];
    uint16_t depth; /* 0 for the function */
    bool is_code;   /* otherwise the stacks go on in a lump */
    enum direction direction;
};

/* Start from {0}. */
struct calls {
    struct calls_options options;
    struct ranking ranking; /* its call tree has the callers */
    struct call_tree callees;
    /* In pre-order: each function, its callers, then its callees. Siblings are largest first. */
    struct call *rows;
    size_t count;
    size_t functions_left_out;
    size_t capacity;
};

msprint_error *calls_init(struct calls *calls, struct view *view, struct tree_choice choice,
                          struct calls_options options);
void calls_deinit(struct calls *calls);

#endif
