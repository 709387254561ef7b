/* One stack to show below a row, from its owner outward. */
#ifndef ANALYZE_CALL_STACK_H
#define ANALYZE_CALL_STACK_H

#include "analyze/owners.h"

struct stack_frame {
    struct symbol frame;
    uint64_t bytes;
    uint64_t old_bytes; /* in a diff */
    bool is_users;
};

/* Start from {0}, and free the calls. */
struct call_stack {
    struct stack_frame *calls;
    size_t count;
    size_t capacity;
};

static inline struct stack_frame call_of_node(const struct owners *owners, const msprint_node *node)
{
    return (struct stack_frame){owners_frame(owners, node), node->bytes, 0,
                                owners_is_users(owners, node)};
}

static inline msprint_error *call_stack_add(struct call_stack *stack, struct stack_frame call)
{
    if (!ARRAY_RESERVE(stack->calls, stack->capacity, stack->count + 1))
        return error_no_memory();
    stack->calls[stack->count++] = call;
    return NULL;
}

#endif
