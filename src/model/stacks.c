#include "model/stacks.h"

#include "base/buffer.h"

#include <stdlib.h>

static uint32_t append(struct stacks *stacks, uint32_t callee, uint32_t frame)
{
    stacks->links[++stacks->last] = (struct stack_link){.callee = callee, .frame = frame};
    return stacks->last;
}

msprint_error *stacks_extend_slowly(struct stacks *stacks, uint32_t *stack, uint32_t frame)
{
    size_t known = stacks->later_keys.count;
    if (stacks->last == INT32_MAX ||
        !ARRAY_RESERVE(stacks->links, stacks->capacity, stacks_count(stacks) + 1) ||
        !ARRAY_RESERVE(stacks->later_callers, stacks->later_capacity, known + 1))
        return error_no_memory();
    if (!stacks->last)
        stacks->links[STACK_EMPTY] = (struct stack_link){0};
    struct stack_link *link = &stacks->links[*stack];
    if (!link->first_caller) {
        *stack = link->first_caller = append(stacks, *stack, frame);
        return NULL;
    }
    const uint32_t key[] = {*stack, frame};
    uint32_t number;
    TRY(intern_add(&stacks->later_keys, (struct text){(const char *)key, sizeof key}, &number));
    if (number == known)
        stacks->later_callers[number] = append(stacks, *stack, frame);
    *stack = stacks->later_callers[number];
    return NULL;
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
    free(stacks->later_callers);
    intern_deinit(&stacks->later_keys);
    *stacks = (struct stacks){0};
}
