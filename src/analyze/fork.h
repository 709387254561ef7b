/*
 * One step along the stacks of a tree: where some stacks go next, outward to their callers or
 * inward to their callees. A branch of one fork leads to the next fork.
 */
#ifndef ANALYZE_FORK_H
#define ANALYZE_FORK_H

#include "analyze/owners.h"

enum direction { TO_CALLERS, TO_CALLEES, DIRECTIONS };

/* In place of a symbol's number: the stacks that go on in a lump, and those that go no further. */
#define BRANCH_LUMP UINT32_MAX
#define BRANCH_END (UINT32_MAX - 1)

struct branch {
    uint32_t number;      /* the symbol's, among the owners' symbols */
    struct symbol symbol; /* its line is the one with the most bytes */
    uint64_t bytes;       /* once for each stack, however it recurses */

    uint64_t line_bytes;
    const msprint_node *counted_until;
    size_t first_strand;
};

/* Start from {.owners = owners}. It can be filled again, and lasts as long as its tree. */
struct fork {
    struct owners *owners;
    struct branch *branches; /* none of 0 bytes; largest first, then by name */
    size_t count;

    size_t capacity;
    struct strand *strands;
    size_t strand_count;
    size_t strand_capacity;
    uint32_t *positions; /* by number + 2, which wraps: the index of its branch + 1 */
    size_t position_capacity;
    bool may_overlap; /* a stack may have several strands */
};

void fork_deinit(struct fork *fork);

/* A branch for each owner, of the stacks that it owns, and a lump of the unattributed. */
msprint_error *fork_at_owners(struct fork *fork, const msprint_node *root);
/* A branch for each symbol, of the stacks that pass through it. */
msprint_error *fork_at_frames(struct fork *fork, const msprint_node *root);
/* A branch for each symbol that starts a stack, as `main` does, runtime code aside. */
msprint_error *fork_at_entries(struct fork *fork, const msprint_node *root);

/* NULL if it has none of that number. */
const struct branch *fork_find(const struct fork *fork, uint32_t number);
/* The branch of the stack that ends at this node, or NULL. */
const struct branch *fork_find_stack(const struct fork *fork, const msprint_node *end);
/*
 * Fills next, which has the same owners, with where a branch's stacks go; a NULL branch has none.
 * A symbol is never its own caller or callee.
 */
msprint_error *fork_follow(const struct fork *fork, const struct branch *branch,
                           enum direction direction, bool hides_runtime, struct fork *next);

static inline bool branch_is_code(uint32_t number)
{
    return number < BRANCH_END;
}

#endif
