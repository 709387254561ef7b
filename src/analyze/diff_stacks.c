#include "analyze/diff_stacks.h"

#include <stdlib.h>

/* Above the 200 frames that Massif records. */
enum { LONGEST_PATH = 256 };

struct changed_path {
    struct stack_frame call;
    uint32_t parent;
    uint32_t best; /* the extension by one frame that went furthest the way that its row did */
    bool rose;     /* its row did */
};

struct reading {
    struct diff_stacks *stacks;
    struct ranking *side;
    bool is_old;
    uint32_t *rows; /* by owner: its row + 1, which is the number of that row's path */
    uint32_t paths[LONGEST_PATH + 1];
};

static msprint_error *extend(struct diff_stacks *stacks, uint32_t *path, uint32_t step)
{
    uint32_t parent = *path;
    TRY(paths_extend(&stacks->numbering, path, step));
    if (!ARRAY_RESERVE_ZEROED(stacks->paths, stacks->capacity, paths_count(&stacks->numbering)))
        return error_no_memory();
    stacks->paths[*path].parent = parent;
    stacks->paths[*path].rose = stacks->paths[parent].rose;
    return NULL;
}

static msprint_error *follow(struct reading *reading, const struct claim *claim,
                             const msprint_node *node, uint64_t bytes)
{
    struct stack_frame call = call_of_node(&reading->side->owners, node);
    uint32_t *path = &reading->paths[node->depth];
    uint32_t name;
    *path = node == claim->owner ? reading->rows[claim->number] : path[-1];
    TRY(intern_add(&reading->stacks->names, call.frame.name, &name));
    TRY(extend(reading->stacks, path, name));
    struct stack_frame *known = &reading->stacks->paths[*path].call;
    if (!known->bytes) {
        known->frame = call.frame;
        known->is_users = call.is_users;
    }
    *(reading->is_old ? &known->old_bytes : &known->bytes) += bytes;
    return NULL;
}

static msprint_error *follow_claim(void *context, const struct claim *claim)
{
    struct reading *reading = context;
    const struct frames *frames = &reading->side->selection->frames;
    const msprint_node *end = claim->end;
    const msprint_node *stack[LONGEST_PATH + 1];
    if (!claim->owner || !reading->rows[claim->number] || end->depth > LONGEST_PATH)
        return NULL;
    size_t count = 0;
    for (const msprint_node *node = end; node >= claim->owner; node -= node->ascent)
        if (!node_frame(node, frames)->is_lump)
            stack[count++] = node;
    while (count)
        TRY(follow(reading, claim, stack[--count], claim->bytes));
    for (const msprint_node *node = end + 1; claim->is_subtree && node < end + end->span;) {
        bool is_followed = node->depth <= LONGEST_PATH && !node_frame(node, frames)->is_lump;
        if (is_followed)
            TRY(follow(reading, claim, node, node->bytes));
        node += is_followed ? 1 : node->span;
    }
    return NULL;
}

static msprint_error *read_side(struct diff_stacks *stacks, struct ranking *ranking, enum side side,
                                const struct diff *diff)
{
    struct reading reading = {.stacks = stacks,
                              .side = ranking,
                              .is_old = side == OLD,
                              .rows =
                                  calloc(ranking->owners.symbols.count + 1, sizeof *reading.rows)};
    if (!reading.rows)
        return error_no_memory();
    for (uint32_t row = 0; row < diff->count; row++)
        if (diff->rows[row].bytes[side])
            reading.rows[diff->rows[row].numbers[side]] = row + 1;
    msprint_error *error =
        owners_visit(&ranking->owners, ranking->tree.nodes, follow_claim, &reading);
    free(reading.rows);
    return error;
}

/* How far it went the way that its row did. */
static uint64_t advance_of(const struct changed_path *path)
{
    const uint64_t bytes[SIDES] = {path->call.old_bytes, path->call.bytes};
    return (bytes[NEW] > bytes[OLD]) == path->rose ? change_size(bytes) : 0;
}

msprint_error *diff_stacks_init(struct diff_stacks *stacks, struct ranking sides[SIDES],
                                const struct diff *diff)
{
    *stacks = (struct diff_stacks){0};
    for (uint32_t row = 0; row < diff->count; row++) {
        uint32_t path = PATH_ROOT;
        TRY(extend(stacks, &path, row));
        stacks->paths[path].rose = diff->rows[row].bytes[NEW] > diff->rows[row].bytes[OLD];
    }
    TRY(read_side(stacks, &sides[OLD], OLD, diff));
    TRY(read_side(stacks, &sides[NEW], NEW, diff));
    for (size_t number = diff->count + 1; number < paths_count(&stacks->numbering); number++) {
        struct changed_path *parent = &stacks->paths[stacks->paths[number].parent];
        if (advance_of(&stacks->paths[number]) > advance_of(&stacks->paths[parent->best]))
            parent->best = (uint32_t)number;
    }
    return NULL;
}

void diff_stacks_deinit(struct diff_stacks *stacks)
{
    intern_deinit(&stacks->names);
    paths_deinit(&stacks->numbering);
    free(stacks->paths);
}

msprint_error *diff_stacks_get(const struct diff_stacks *stacks, size_t row,
                               struct call_stack *stack)
{
    for (uint32_t path = stacks->paths[row + 1].best; path; path = stacks->paths[path].best)
        TRY(call_stack_add(stack, stacks->paths[path].call));
    return NULL;
}
