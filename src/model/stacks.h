/* A trie of call stacks, from the allocator outward. A stack is known by its number. */
#ifndef MODEL_STACKS_H
#define MODEL_STACKS_H

#include "base/index.h"

/* The stack with no frames. Others are numbered from 1, each after the stack that it extends. */
enum { STACK_EMPTY = 0 };

struct stack_link {
    uint32_t callee; /* the stack without its outermost frame */
    uint32_t frame;  /* that frame */
    uint32_t first_caller;
};

/* Start from {0}. Most stacks have one caller, so only the later ones are looked up by hash. */
struct stacks {
    struct stack_link *links; /* by stack */
    size_t capacity;
    uint32_t last; /* the highest number */
    struct index later_callers;
};

msprint_error *stacks_extend_slowly(struct stacks *stacks, uint32_t *stack, uint32_t frame);

/* Moves *stack one frame outward. Any numbering of frames will do, if it is kept to. */
static inline msprint_error *stacks_extend(struct stacks *stacks, uint32_t *stack, uint32_t frame)
{
    uint32_t first = stacks->last ? stacks->links[*stack].first_caller : STACK_EMPTY;
    if (!first || stacks->links[first].frame != frame)
        return stacks_extend_slowly(stacks, stack, frame);
    *stack = first;
    return NULL;
}

/* With the empty stack. */
static inline size_t stacks_count(const struct stacks *stacks)
{
    return (size_t)stacks->last + 1;
}

/*
 * Adds the stacks of another trie, and gives the new number of each in an array that the caller
 * frees, even after a failure. New_frames renumbers their frames, unless it is NULL.
 */
msprint_error *stacks_import(struct stacks *stacks, const struct stacks *others,
                             const uint32_t *new_frames, uint32_t **new_stacks);
void stacks_deinit(struct stacks *stacks);

#endif
