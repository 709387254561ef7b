#include "model/stacks.h"

#include "base/buffer.h"

#include <stdlib.h>

static msprint_error *append(struct stacks *stacks, uint32_t *stack, uint32_t frame)
{
    if (stacks->last == INT32_MAX ||
        !ARRAY_RESERVE(stacks->links, stacks->capacity, stacks_count(stacks) + 1))
        return error_no_memory();
    if (!stacks->last)
        stacks->links[STACK_EMPTY] = (struct stack_link){0};
    stacks->links[++stacks->last] = (struct stack_link){.callee = *stack, .frame = frame};
    *stack = stacks->last;
    return NULL;
}

msprint_error *stacks_extend_slowly(struct stacks *stacks, uint32_t *stack, uint32_t frame)
{
    uint32_t callee = *stack;
    if (!stacks->last || !stacks->links[callee].first_caller) {
        TRY(append(stacks, stack, frame));
        stacks->links[callee].first_caller = *stack;
        return NULL;
    }
    uint32_t hash = hash_pair(callee, frame);
    FOR_EACH_CANDIDATE (slot, &stacks->later_callers, hash) {
        const struct stack_link *link = &stacks->links[slot->number];
        if (link->callee == callee && link->frame == frame) {
            *stack = slot->number;
            return NULL;
        }
    }
    TRY(append(stacks, stack, frame));
    return index_add(&stacks->later_callers, hash, *stack);
}

msprint_error *stacks_import(struct stacks *stacks, const struct stacks *others,
                             const uint32_t *new_frames, uint32_t **new_stacks)
{
    uint32_t *numbers = *new_stacks = calloc(stacks_count(others), sizeof *numbers);
    if (!numbers)
        return error_no_memory();
    for (size_t other = 1; other < stacks_count(others); other++) {
        struct stack_link link = others->links[other];
        numbers[other] = numbers[link.callee];
        TRY(stacks_extend(stacks, &numbers[other],
                          new_frames ? new_frames[link.frame] : link.frame));
    }
    return NULL;
}

void stacks_deinit(struct stacks *stacks)
{
    free(stacks->links);
    free(stacks->later_callers.slots);
    *stacks = (struct stacks){0};
}
