#include "parse/report_fit.h"

#include "base/number.h"
#include "model/frame.h"

#include <stdlib.h>

enum { SPARE_STEPS = 2000000, STEPS_PER_NODE = 500 };

/* The root is nobody's sibling, so its index can stand for none. */
enum { NO_ELDER = 0 };

/* Nothing here depends on later nodes but has_bar, so backing up has nothing to undo. */
struct place {
    size_t parent;
    size_t bars;         /* in its parent's stem */
    uint64_t left;       /* of its parent's bytes, after it */
    uint64_t leaf_bytes; /* of the leaves before it */
    bool has_bar;

    size_t next_elder; /* the next node to try as the sibling above it */
    bool tried_as_child;

    uint64_t sure_leaf_bytes; /* from it on, of the nodes that are leaves in every tree */
    bool is_lump;             /* ms_print's or Massif's */
    bool is_outermost;
};

struct search {
    const struct printed_node *nodes;
    struct place *places;
    size_t count;
    uint64_t steps;
    uint64_t most_steps;
};

/* A first child that is smaller than its parent has a sibling after it, and so one more bar. */
static bool may_be_parent(const struct search *search, size_t index)
{
    const struct printed_node *node = &search->nodes[index];
    const struct printed_node *next = node + 1;
    if (index + 1 == search->count || search->places[index].is_lump || next->bytes > node->bytes)
        return false;
    if (next->bytes == node->bytes || (search->places[index + 1].is_lump && !next->is_folded))
        return next->gap_bars >= node->gap_bars;
    return !next->is_folded && next->gap_bars > node->gap_bars;
}

static void prepare(struct search *search, const struct printed_tree *tree)
{
    uint64_t sure_leaf_bytes = 0;
    for (size_t i = search->count; i--;) {
        struct place *place = &search->places[i];
        struct frame frame = frame_parse(printed_text(tree, tree->nodes[i].label));
        place->is_lump = i && frame.is_lump;
        place->is_outermost = text_equals(frame.function, TEXT("main")) ||
                              text_equals(frame.function, TEXT("(below main)"));
        if (!may_be_parent(search, i))
            sure_leaf_bytes = number_add_saturating(sure_leaf_bytes, tree->nodes[i].bytes);
        place->sure_leaf_bytes = sure_leaf_bytes;
    }
}

/* Gives the node the bar that is left of the gap after it, once these are accounted for. */
static bool settle_bar(struct search *search, size_t index, size_t other_bars)
{
    const struct printed_node *node = &search->nodes[index];
    struct place *place = &search->places[index];
    place->has_bar = node->gap_bars > place->bars + other_bars;
    if (node->gap_bars != place->bars + other_bars + place->has_bar)
        return false;
    /* Massif sorts children, so only its own lump can come after those that ms_print hides. */
    return place->has_bar ? index && !node->is_folded : !place->left || place->is_lump;
}

static bool take_room(struct search *search, size_t index, uint64_t room)
{
    const struct printed_node *node = &search->nodes[index];
    struct place *place = &search->places[index];
    place->left = room - node->bytes;
    return node->bytes <= room && !(node->is_folded && place->left) &&
           (!node->starts_line || node->own_bars == place->bars);
}

static bool place_as_child(struct search *search, size_t index)
{
    struct place *place = &search->places[index];
    const struct place *parent = place - 1;
    if (parent->is_lump || !settle_bar(search, index - 1, 0))
        return false;
    place->parent = index - 1;
    place->bars = parent->bars + parent->has_bar;
    place->leaf_bytes = parent->leaf_bytes;
    return take_room(search, index, search->nodes[index - 1].bytes);
}

static bool place_after(struct search *search, size_t index, size_t elder_index)
{
    struct place *place = &search->places[index];
    const struct place *previous = place - 1;
    const struct place *elder = &search->places[elder_index];
    if (!settle_bar(search, index - 1, elder->bars) || (previous != elder && previous->has_bar) ||
        search->nodes[elder_index].is_folded || !(elder->has_bar || search->nodes[index].is_folded))
        return false;
    place->parent = elder->parent;
    place->bars = elder->bars;
    place->leaf_bytes = previous->leaf_bytes + search->nodes[index - 1].bytes;
    return take_room(search, index, elder->left);
}

/*
 * The leaves sum to the root. Without this bound, each way of breaking a chain of callers into
 * siblings would be refuted only at the end of the tree.
 */
static void begin_choices(struct search *search, size_t index)
{
    struct place *place = &search->places[index];
    uint64_t leaf_bytes = place[-1].leaf_bytes + search->nodes[index - 1].bytes;
    bool may_follow_leaf =
        number_add_saturating(leaf_bytes, place->sure_leaf_bytes) <= search->nodes[0].bytes;
    place->next_elder = may_follow_leaf ? index - 1 : NO_ELDER;
    place->tried_as_child = false;
}

/* The likelier choice comes first: a child, unless the node before is where stacks end. */
static bool choose_next(struct search *search, size_t index)
{
    struct place *place = &search->places[index];
    for (;; search->steps++) {
        size_t elder = place->next_elder;
        if (!place->tried_as_child && (!place[-1].is_outermost || elder == NO_ELDER)) {
            place->tried_as_child = true;
            if (place_as_child(search, index))
                return true;
        }
        if (elder == NO_ELDER)
            return false;
        const struct place *above = &search->places[elder];
        bool can_close = !above->left && (elder == index - 1 || !above->has_bar);
        place->next_elder = can_close ? above->parent : NO_ELDER;
        if (place_after(search, index, elder))
            return true;
    }
}

static bool is_complete(struct search *search)
{
    size_t index = search->count - 1;
    if (!settle_bar(search, index, 0))
        return false;
    for (; index; index = search->places[index].parent, search->steps++)
        if (search->places[index].left || search->places[index].has_bar)
            return false;
    return true;
}

static void keep_shape(const struct search *search, struct printed_tree *tree)
{
    for (size_t i = 0; i < tree->count; i++) {
        tree->nodes[i].parent = search->places[i].parent;
        tree->nodes[i].has_bar = search->places[i].has_bar;
    }
}

static enum fit_result run(struct search *search, struct printed_tree *tree)
{
    bool has_fit = false;
    size_t index = 1;
    if (index < search->count)
        begin_choices(search, index);
    for (; index; search->steps++) {
        if (search->steps > search->most_steps)
            return has_fit ? FIT_ONE_SO_FAR : FIT_GAVE_UP;
        if (index < search->count) {
            if (!choose_next(search, index))
                index--;
            else if (++index < search->count)
                begin_choices(search, index);
            continue;
        }
        if (is_complete(search)) {
            if (has_fit)
                return FIT_SEVERAL;
            keep_shape(search, tree);
            has_fit = true;
        }
        index--;
    }
    return has_fit ? FIT_ONE_TREE : FIT_NO_TREE;
}

msprint_error *report_fit_shape(struct printed_tree *tree, uint64_t *steps_used,
                                enum fit_result *result)
{
    uint64_t own_steps = (uint64_t)tree->count * STEPS_PER_NODE;
    /* A tree may take half of the spare steps, so that a hard one leaves some for the next. */
    struct search search = {.nodes = tree->nodes,
                            .places = calloc(tree->count, sizeof *search.places),
                            .count = tree->count,
                            .most_steps = own_steps + (SPARE_STEPS - *steps_used) / 2};
    if (!search.places)
        return error_no_memory();
    prepare(&search, tree);
    *result = run(&search, tree);
    free(search.places);
    uint64_t steps = search.steps < search.most_steps ? search.steps : search.most_steps;
    *steps_used += steps > own_steps ? steps - own_steps : 0;
    return NULL;
}
