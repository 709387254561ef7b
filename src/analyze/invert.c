/*
 * Each node with bytes of its own ends one stack. All stacks start in one group, which is the new
 * root. A group is split by the outermost frame that each of its stacks has left; every part
 * becomes a child, and is split in its turn. Parts below the floor become one leaf unsplit, so the
 * work follows the size of the result. Groups wait on a stack, largest on top, which gives
 * pre-order.
 */
#include "analyze/invert.h"

#include "base/number.h"

#include <stdlib.h>

enum { MOST_NODES = 1000000 };

#define NO_WALKER UINT32_MAX

/* A stack on its way in to the root. */
struct walker {
    const msprint_node *frame; /* the next to place */
    uint64_t bytes;
    uint32_t owner;
    uint32_t next; /* in its group */
};

/* The stacks that agree so far: a node of the result that is yet to be written. */
struct group {
    uint64_t bytes;
    uint64_t largest; /* of its stacks, whose frame it has */
    uint32_t frame;
    uint32_t symbol;
    uint32_t first;
    uint32_t last;
    uint16_t depth;
};

msprint_error *stacks_add_claim(struct stacks *stacks, const msprint_node *root,
                                const struct claim *claim)
{
    const msprint_node *end = claim->end + (claim->is_subtree ? claim->end->span : 1);
    for (const msprint_node *node = claim->end; node < end; node++) {
        uint64_t bytes = !node->bytes || node_passes_on(node) ? 0 : node_own_bytes(node);
        if (!bytes)
            continue;
        if (!ARRAY_RESERVE(stacks->list, stacks->capacity, stacks->count + 1))
            return error_no_memory();
        stacks->list[stacks->count++] =
            (struct stack){bytes, (uint32_t)(node - root), claim->owner ? claim->number : NO_OWNER};
    }
    return NULL;
}

const struct stack *stacks_from(const struct stacks *stacks, size_t node)
{
    const struct stack *first = stacks->list;
    for (size_t count = stacks->count; count;) {
        size_t half = count / 2;
        bool is_before = first[half].end < node;
        first += is_before ? half + 1 : 0;
        count = is_before ? count - half - 1 : half;
    }
    return first;
}

/* Puts all stacks in one group, the root. */
static void gather(struct inversion *inversion, const msprint_node *root,
                   const struct stacks *stacks)
{
    struct group all = {.bytes = root->bytes, .frame = root->frame, .first = NO_WALKER};
    for (uint32_t i = 0; i < stacks->count; i++) {
        const struct stack *stack = &stacks->list[i];
        inversion->walkers[i] =
            (struct walker){root + stack->end, stack->bytes, stack->owner, all.first};
        all.first = i;
    }
    inversion->groups[0] = all;
    inversion->group_count = 1;
}

static void join_group(struct inversion *inversion, uint32_t number, uint32_t symbol,
                       uint16_t depth)
{
    uint32_t *slot = &inversion->group_of_symbol[symbol];
    if (!*slot) {
        inversion->groups[inversion->group_count++] =
            (struct group){.symbol = symbol, .first = NO_WALKER, .last = number, .depth = depth};
        *slot = (uint32_t)inversion->group_count;
    }
    struct group *group = &inversion->groups[*slot - 1];
    struct walker *walker = &inversion->walkers[number];
    group->bytes += walker->bytes;
    if (walker->bytes > group->largest) {
        group->largest = walker->bytes;
        group->frame = walker->frame->frame;
    }
    walker->frame -= walker->frame->ascent;
    walker->next = group->first;
    group->first = number;
}

/* The largest comes last, where it is taken first. */
static int compare_groups(const void *left, const void *right)
{
    const struct group *a = left;
    const struct group *b = right;
    if ((a->frame == INVERT_DROPPED) != (b->frame == INVERT_DROPPED))
        return a->frame == INVERT_DROPPED ? -1 : 1;
    return a->bytes != b->bytes ? number_compare(a->bytes, b->bytes)
                                : number_compare(b->symbol, a->symbol);
}

/* Of the groups from start on, puts those that are too small or too deep together. */
static void drop_parts(struct inversion *inversion, size_t start)
{
    struct group dropped = {.frame = INVERT_DROPPED, .first = NO_WALKER};
    const struct group *end = inversion->groups + inversion->group_count;
    inversion->group_count = start;
    for (const struct group *part = inversion->groups + start; part < end; part++) {
        inversion->group_of_symbol[part->symbol] = 0;
        inversion->is_cut |= part->depth > INVERT_MOST_DEPTH;
        if (part->depth <= INVERT_MOST_DEPTH && part->bytes >= inversion->floor) {
            inversion->groups[inversion->group_count++] = *part;
            continue;
        }
        inversion->walkers[part->last].next = dropped.first;
        dropped.first = part->first;
        dropped.bytes += part->bytes;
        dropped.depth = part->depth;
    }
    if (dropped.bytes)
        inversion->groups[inversion->group_count++] = dropped;
}

/* The group is the latest node. */
static void split_group(struct inversion *inversion, const struct symbols *symbols,
                        struct group group)
{
    size_t start = inversion->group_count;
    for (uint32_t number = group.first, next; number != NO_WALKER; number = next) {
        const struct walker *walker = &inversion->walkers[number];
        next = walker->next;
        if (walker->frame->depth && group.frame != INVERT_DROPPED)
            join_group(inversion, number, symbols_number(symbols, walker->frame),
                       (uint16_t)(group.depth + 1));
        else
            inversion->stacks.list[inversion->stacks.count++] =
                (struct stack){walker->bytes, (uint32_t)inversion->count - 1, walker->owner};
    }
    drop_parts(inversion, start);
    if (inversion->group_count > start + 1)
        qsort(inversion->groups + start, inversion->group_count - start, sizeof group,
              compare_groups);
}

/* Leaves groups over if the nodes are too many. */
static msprint_error *attempt(struct inversion *inversion, const struct symbols *symbols,
                              const msprint_node *root, const struct stacks *stacks)
{
    inversion->count = inversion->stacks.count = 0;
    inversion->is_cut = false;
    gather(inversion, root, stacks);
    while (inversion->group_count && inversion->count < MOST_NODES) {
        struct group group = inversion->groups[--inversion->group_count];
        if (!ARRAY_RESERVE(inversion->nodes, inversion->capacity, inversion->count + 1))
            return error_no_memory();
        inversion->nodes[inversion->count++] =
            (msprint_node){.bytes = group.bytes, .frame = group.frame, .depth = group.depth};
        split_group(inversion, symbols, group);
    }
    return NULL;
}

msprint_error *invert_tree(struct inversion *inversion, const struct symbols *symbols,
                           const msprint_node *root, const struct stacks *stacks, uint64_t floor)
{
    /* No stack is in two waiting groups, and only the root's can be empty. */
    if (!ARRAY_RESERVE(inversion->groups, inversion->group_capacity, stacks->count + 1) ||
        !ARRAY_RESERVE(inversion->walkers, inversion->walker_capacity, stacks->count) ||
        !ARRAY_RESERVE(inversion->stacks.list, inversion->stacks.capacity, stacks->count) ||
        !ARRAY_RESERVE_ZEROED(inversion->group_of_symbol, inversion->symbol_capacity,
                              symbols->count))
        return error_no_memory();
    inversion->floor = floor;
    TRY(attempt(inversion, symbols, root, stacks));
    if (inversion->group_count) {
        /* At this floor, even the greatest depth, with a dropped leaf at each node, fits. */
        inversion->floor = root->bytes / (MOST_NODES / INVERT_MOST_DEPTH / 2 - 1) + 1;
        TRY(attempt(inversion, symbols, root, stacks));
    }
    nodes_link(inversion->nodes, inversion->count);
    return NULL;
}

void inversion_deinit(struct inversion *inversion)
{
    free(inversion->nodes);
    free(inversion->stacks.list);
    free(inversion->walkers);
    free(inversion->groups);
    free(inversion->group_of_symbol);
}
