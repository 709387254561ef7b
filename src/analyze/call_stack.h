/* One stack to show below a row, from its owner outward. */
#ifndef ANALYZE_CALL_STACK_H
#define ANALYZE_CALL_STACK_H

#include "analyze/owners.h"

struct call {
    struct symbol frame;
    uint64_t bytes;
    uint64_t old_bytes; /* in a diff */
    bool is_users;
};

/* Start from {0}, and free the calls. */
struct call_stack {
    struct call *calls;
    size_t count;
    size_t capacity;
};

static inline struct call call_of_node(const struct owners *owners, const msprint_node *node)
{
    return (struct call){owners_frame(owners, node), node->bytes, 0, owners_is_users(owners, node)};
}

static inline msprint_error *call_stack_add(struct call_stack *stack, struct call call)
{
    if (!ARRAY_RESERVE(stack->calls, stack->capacity, stack->count + 1))
        return error_no_memory();
    stack->calls[stack->count++] = call;
    return NULL;
}

#endif
