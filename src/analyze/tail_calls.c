/*
 * A function that ends in a tail call is on no stack, so in an optimized build its caller owns its
 * bytes. Then one side has an owner that the other lacks, and the other has that much more in the
 * caller. The two are taken for one if they agree on the line of the call, or to the byte.
 */
#include "analyze/tail_calls.h"

#include <stdlib.h>

enum { MOST_LOST_FRAMES = 3 };

struct search {
    struct ranking *sides;
    enum side side;      /* that has the frames */
    struct intern names; /* of the owners that hold more on the other side */
    struct change **callers;
};

static uint64_t surplus(const uint64_t amounts[SIDES], enum side side)
{
    return amounts[side] - number_min(amounts[side], amounts[!side]);
}

static void move_amount(uint64_t from[SIDES], uint64_t to[SIDES], enum side side, uint64_t most)
{
    uint64_t amount = number_min(most, surplus(from, side));
    from[side] -= amount;
    to[side] += amount;
}

static bool is_same_call(const struct search *search, uint32_t node, const struct change *caller)
{
    const struct call_tree *calls = &search->sides[search->side].calls;
    enum side other = (enum side) !search->side;
    uint64_t line = calls->view->sites.list[calls->nodes[node].site].frame->line;
    return call_amount(calls, node) == surplus(caller->bytes, other) ||
           (line && line == call_symbol(&search->sides[other].calls, caller->nodes[other]).line);
}

/* The node is one of the row's callers. */
static msprint_error *restore_from(struct search *search, struct change *row, uint32_t node)
{
    struct call_tree *calls = &search->sides[search->side].calls;
    enum side other = (enum side) !search->side;
    for (int lost = 0; node && lost < MOST_LOST_FRAMES; lost++) {
        uint32_t name;
        bool is_known = intern_find(&search->names, call_symbol(calls, node).name, &name);
        struct change *caller = is_known ? search->callers[name] : NULL;
        if (caller && is_same_call(search, node, caller)) {
            move_amount(caller->bytes, row->bytes, other, call_amount(calls, node));
            for (size_t kind = 0; kind < COUNT_KINDS; kind++)
                move_amount(caller->counts[kind], row->counts[kind], other,
                            calls->nodes[node].amounts[kind]);
            break;
        }
        TRY(call_heaviest_child(calls, node, &node));
    }
    return NULL;
}

static msprint_error *restore_side(struct search *search, struct changes *changes)
{
    struct call_tree *calls = &search->sides[search->side].calls;
    struct change *end = changes->rows + changes->count_with_unchanged;
    enum side other = (enum side) !search->side;
    for (struct change *row = changes->rows; row < end; row++) {
        uint32_t name;
        if (!surplus(row->bytes, other) || text_equals(row->owner.name, TEXT("???")))
            continue;
        TRY(intern_add(&search->names, row->owner.name, &name));
        search->callers[name] = row;
    }
    for (struct change *row = changes->rows; search->names.count && row < end; row++) {
        uint32_t node = row->nodes[search->side];
        if (!node || row->nodes[other])
            continue;
        TRY(call_tree_expand(calls, node));
        FOR_EACH_CALL (child, calls, node)
            if (call_is_code(calls->nodes[child].key))
                TRY(restore_from(search, row, child));
    }
    return NULL;
}

msprint_error *tail_calls_restore(struct ranking sides[SIDES], struct changes *changes)
{
    struct change **callers = calloc(changes->count_with_unchanged + 1, sizeof(struct change *));
    msprint_error *error = callers ? NULL : error_no_memory();
    for (enum side side = OLD; !error && side < SIDES; side++) {
        struct search search = {sides, side, .callers = callers};
        error = restore_side(&search, changes);
        intern_deinit(&search.names);
    }
    free((void *)callers);
    return error;
}
