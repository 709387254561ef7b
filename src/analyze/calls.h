/* The callers and callees of a ranking's rows, to some depth. */
#ifndef ANALYZE_CALLS_H
#define ANALYZE_CALLS_H

#include "analyze/fork.h"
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
    struct text via; /* of an owner, as in its share; otherwise empty */
    uint32_t number; /* as a branch's; never BRANCH_END */
    uint64_t counts[COUNT_KINDS];
    uint16_t depth; /* 0 for the function */
    enum direction direction;
};

/* Must not move once initialized. */
struct calls {
    struct calls_options options;
    struct ranking ranking;
    /* In pre-order: each function, its callers, then its callees. Siblings are largest first. */
    struct call *rows;
    size_t count;
    size_t functions_left_out;
    size_t capacity;
};

/* Deinit it even after a failure. */
msprint_error *calls_init(struct calls *calls, struct selection *selection,
                          struct tree_choice choice, const struct owner_rules *rules,
                          struct calls_options options);
void calls_deinit(struct calls *calls);

/* Whether any of the patterns is found in the symbol's name. */
bool calls_name_matches(struct pattern *patterns, const struct symbol *symbol);

#endif
