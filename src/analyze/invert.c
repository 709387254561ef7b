/*
 * Each node with bytes of its own ends one stack. All stacks start in one group, which is the new
 * root. A group is split by the outermost frame that each of its stacks has left; every part
 * becomes a child, and is split in its turn. Parts below the floor are dropped unsplit, so the work
 * follows the size of the result. Groups wait on a stack, largest on top, which gives pre-order.
 */
#include "analyze/invert.h"

#include "base/number.h"

#include <stdlib.h>

enum { MOST_NODES = 1000000 };

#define NO_STACK UINT32_MAX

/* The bytes that end at one node of the tree, on their way in to the root. */
struct stack {
    const msprint_node *frame; /* the next to place */
    uint64_t bytes;
    uint32_t next; /* in its group */
};

/* The stacks that agree so far: a node of the result that is yet to be written. */
struct group {
    uint64_t bytes;
    uint32_t symbol;
    uint32_t first;
    uint16_t depth;
};

/* Puts all stacks in one group, the root. */
static msprint_error *gather_stacks(struct inversion *inversion, const msprint_node *root)
{
    struct group all = {.bytes = root->bytes, .first = NO_STACK};
    uint32_t count = 0;
    for (const msprint_node *node = root + 1; node < root + root->span; node++) {
        uint64_t bytes = node_own_bytes(node);
        if (!bytes)
            continue;
        if (!ARRAY_RESERVE(inversion->stacks, inversion->stack_capacity, (size_t)count + 1))
            return error_no_memory();
        inversion->stacks[count] = (struct stack){node, bytes, all.first};
        all.first = count++;
    }
    if (!ARRAY_RESERVE(inversion->groups, inversion->group_capacity, 1))
        return error_no_memory();
    inversion->groups[0] = all;
    inversion->group_count = 1;
    return NULL;
}

static msprint_error *join_group(struct inversion *inversion, uint32_t number, uint32_t symbol,
                                 uint16_t depth)
{
    uint32_t *slot = &inversion->group_of_symbol[symbol];
    if (!*slot) {
        if (!ARRAY_RESERVE(inversion->groups, inversion->group_capacity,
                           inversion->group_count + 1))
            return error_no_memory();
        inversion->groups[inversion->group_count++] = (struct group){0, symbol, NO_STACK, depth};
        *slot = (uint32_t)inversion->group_count;
    }
    struct group *group = &inversion->groups[*slot - 1];
    struct stack *stack = &inversion->stacks[number];
    group->bytes += stack->bytes;
    stack->frame -= stack->frame->ascent;
    stack->next = group->first;
    group->first = number;
    return NULL;
}

/* The largest comes last, where it is taken first. */
static int compare_groups(const void *left, const void *right)
{
    const struct group *a = left;
    const struct group *b = right;
    return a->bytes != b->bytes ? number_compare(a->bytes, b->bytes)
                                : number_compare(b->symbol, a->symbol);
}

static msprint_error *split_group(struct inversion *inversion, const struct symbols *symbols,
                                  struct group group)
{
    size_t start = inversion->group_count;
    for (uint32_t number = group.first, next; number != NO_STACK; number = next) {
        const msprint_node *frame = inversion->stacks[number].frame;
        next = inversion->stacks[number].next;
        if (!frame->depth)
            continue;
        TRY(join_group(inversion, number, symbols_number(symbols, frame),
                       (uint16_t)(group.depth + 1)));
    }
    size_t end = inversion->group_count;
    inversion->group_count = start;
    for (const struct group *part = inversion->groups + start; part < inversion->groups + end;
         part++) {
        inversion->group_of_symbol[part->symbol] = 0;
        if (part->depth > INVERT_MOST_DEPTH)
            inversion->is_cut = true;
        else if (part->bytes >= inversion->floor)
            inversion->groups[inversion->group_count++] = *part;
    }
    qsort(inversion->groups + start, inversion->group_count - start, sizeof group, compare_groups);
    return NULL;
}

/* Leaves groups over if the nodes are too many. */
static msprint_error *attempt(struct inversion *inversion, const struct symbols *symbols,
                              const msprint_node *root)
{
    inversion->count = 0;
    inversion->is_cut = false;
    TRY(gather_stacks(inversion, root));
    while (inversion->group_count && inversion->count < MOST_NODES) {
        struct group group = inversion->groups[--inversion->group_count];
        if (!ARRAY_RESERVE(inversion->nodes, inversion->capacity, inversion->count + 1))
            return error_no_memory();
        inversion->nodes[inversion->count++] =
            (msprint_node){.bytes = group.bytes, .frame = group.symbol, .depth = group.depth};
        TRY(split_group(inversion, symbols, group));
    }
    return NULL;
}

msprint_error *invert_tree(struct inversion *inversion, const struct symbols *symbols,
                           const msprint_node *root, uint64_t floor)
{
    if (!ARRAY_RESERVE_ZEROED(inversion->group_of_symbol, inversion->symbol_capacity,
                              symbols->count))
        return error_no_memory();
    inversion->floor = floor;
    TRY(attempt(inversion, symbols, root));
    if (inversion->group_count) {
        /* At this floor, even the greatest depth cannot hold too many. */
        inversion->floor = root->bytes / (MOST_NODES / INVERT_MOST_DEPTH - 1) + 1;
        TRY(attempt(inversion, symbols, root));
    }
    nodes_link(inversion->nodes, inversion->count);
    return NULL;
}

void inversion_deinit(struct inversion *inversion)
{
    free(inversion->nodes);
    free(inversion->stacks);
    free(inversion->groups);
    free(inversion->group_of_symbol);
}
