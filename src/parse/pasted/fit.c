/*
 * The nodes come in pre-order, so each is either the child of the one before, or the next sibling
 * of that one or of one of its ancestors. Two facts rule out most choices: children sum to their
 * parent, and the bars between two nodes are those of one stem, or of two if the first is a leaf.
 * A depth-first search with backtracking tries the rest, likeliest first, and goes on after the
 * first fit to learn whether there is a second. Its steps are limited, since a tree of equal sizes
 * can have exponentially many partial fits.
 */
#include "parse/pasted/fit.h"

#include "base/number.h"
#include "model/frame.h"

#include <stdlib.h>

enum { SPARE_STEPS = 8000000, STEPS_PER_NODE = 500, MOST_STATES = 500000, USUAL_DEPTH = 30 };

/* The root is nobody's sibling, so its index can stand for none. */
enum { NO_ELDER = 0 };

/* Nothing here depends on later nodes but has_bar, so backing up has nothing to undo. */
struct place {
    size_t parent;
    size_t depth;
    size_t bars;         /* in its parent's stem */
    uint64_t left;       /* of its parent's bytes, after it */
    uint64_t leaf_bytes; /* of the leaves before it */
    bool has_bar;

    size_t next_elder; /* the next node to try as the sibling above it */
    bool tried_as_child;

    uint64_t sure_leaf_bytes; /* from it on, of the nodes that are leaves in every tree */
    bool is_lump;             /* ms_print's or Massif's */
    bool is_outermost;
    uint64_t left_in_fit;
};

struct search {
    const struct printed_node *nodes;
    struct place *places;
    size_t count;
    uint64_t steps;
    uint64_t most_steps;
    bool trusts_spaces;
    bool has_fit;
    struct intern states;
};

static bool is_outermost(struct text function)
{
    static const char *const names[] = {"main", "(below main)", "_start", "clone", "clone3"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_equals(function, text_of(names[i])))
            return true;
    return false;
}

/* A first child that is smaller than its parent has a sibling after it, and so one more bar. */
static bool may_be_parent(const struct search *search, size_t index)
{
    const struct printed_node *node = &search->nodes[index];
    const struct printed_node *next = node + 1;
    if (index + 1 == search->count || search->places[index].is_lump || next->bytes > node->bytes)
        return false;
    if (next->bytes == node->bytes || (search->places[index + 1].is_lump && !next->is_report_lump))
        return next->gap_bars >= node->gap_bars;
    return !next->is_report_lump && next->gap_bars > node->gap_bars;
}

static void prepare(struct search *search, const struct printed_tree *tree)
{
    uint64_t sure_leaf_bytes = 0;
    for (size_t i = search->count; i--;) {
        struct place *place = &search->places[i];
        struct frame frame = frame_parse(printed_text(tree, tree->nodes[i].label));
        place->is_lump = i && frame.is_lump;
        place->is_outermost = is_outermost(frame.function);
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
    return place->has_bar ? index && !node->is_report_lump : !place->left || place->is_lump;
}

static bool take_room(struct search *search, size_t index, uint64_t room)
{
    const struct printed_node *node = &search->nodes[index];
    struct place *place = &search->places[index];
    place->left = room - node->bytes;
    return node->bytes <= room && !(node->is_report_lump && place->left) &&
           (!node->starts_line || node->own_bars == place->bars);
}

static bool place_as_child(struct search *search, size_t index)
{
    struct place *place = &search->places[index];
    const struct place *parent = place - 1;
    if (parent->is_lump || !settle_bar(search, index - 1, 0))
        return false;
    /* A space in place of the line feed, and then two bytes a level. */
    if (search->trusts_spaces && search->nodes[index - 1].gap_width != 1 + 2 * parent->depth)
        return false;
    place->parent = index - 1;
    place->depth = parent->depth + 1;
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
        search->nodes[elder_index].is_report_lump ||
        !(elder->has_bar || search->nodes[index].is_report_lump))
        return false;
    place->parent = elder->parent;
    place->depth = elder->depth;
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
    bool follows_end = place[-1].is_outermost || place[-1].depth == USUAL_DEPTH;
    for (;; search->steps++) {
        size_t elder = place->next_elder;
        if (!place->tried_as_child && (!follows_end || elder == NO_ELDER)) {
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

static void keep_fit(struct search *search, struct printed_tree *tree)
{
    search->has_fit = true;
    for (size_t i = 0; i < tree->count; i++) {
        tree->nodes[i].parent = search->places[i].parent;
        tree->nodes[i].has_bar = search->places[i].has_bar;
        search->places[i].left_in_fit = search->places[i].left;
    }
}

/*
 * Under a parent with no bars, all that can follow depends only on that parent and what is left of
 * it. Chains of equal size reach such a state in many ways, and one visit is enough.
 */
static msprint_error *visit(struct search *search, size_t index, bool *is_new)
{
    const struct place *place = &search->places[index];
    const uint64_t state[] = {index, place->parent, place->left};
    size_t known = search->states.count;
    *is_new = true;
    if (place->bars || place->parent == index - 1 || known == MOST_STATES)
        return NULL;
    uint32_t number;
    TRY(intern_add(&search->states, (struct text){(const char *)state, sizeof state}, &number));
    *is_new = number == known;
    return NULL;
}

static bool rejoins_fit(const struct search *search, size_t index)
{
    const struct place *place = &search->places[index];
    return search->has_fit && place->parent == search->nodes[index].parent &&
           place->left == place->left_in_fit;
}

static msprint_error *run(struct search *search, struct printed_tree *tree, enum fit_result *result)
{
    size_t index = 1;
    if (index < search->count)
        begin_choices(search, index);
    *result = FIT_SEVERAL;
    for (; index && search->steps < search->most_steps; search->steps++) {
        if (index < search->count && choose_next(search, index)) {
            bool is_new;
            TRY(visit(search, index, &is_new));
            if (!is_new && rejoins_fit(search, index))
                return NULL;
            if (is_new && ++index < search->count)
                begin_choices(search, index);
            continue;
        }
        if (index-- < search->count || !is_complete(search))
            continue;
        if (search->has_fit)
            return NULL;
        keep_fit(search, tree);
    }
    if (index)
        *result = search->has_fit ? FIT_ONE_SO_FAR : FIT_GAVE_UP;
    else
        *result = search->has_fit ? FIT_ONE_TREE : FIT_NO_TREE;
    return NULL;
}

static msprint_error *search_tree(struct printed_tree *tree, bool trusts_spaces,
                                  uint64_t *steps_used, enum fit_result *result)
{
    uint64_t own_steps = (uint64_t)tree->count * STEPS_PER_NODE;
    /* A tree may take half of the spare steps, so that a hard one leaves some for the next. */
    struct search search = {.nodes = tree->nodes,
                            .places = calloc(tree->count, sizeof *search.places),
                            .count = tree->count,
                            .most_steps = own_steps + (SPARE_STEPS - *steps_used) / 2,
                            .trusts_spaces = trusts_spaces};
    if (!search.places)
        return error_no_memory();
    prepare(&search, tree);
    msprint_error *error = run(&search, tree, result);
    free(search.places);
    intern_deinit(&search.states);
    uint64_t steps = search.steps < search.most_steps ? search.steps : search.most_steps;
    *steps_used += steps > own_steps ? steps - own_steps : 0;
    return error;
}

/* Joining lines need not squeeze their spaces, which then still tell a child from a sibling. */
static bool has_run_of_spaces(const struct printed_tree *tree)
{
    for (size_t i = 0; i + 1 < tree->count; i++)
        if (tree->nodes[i].gap_width > 1 + 2 * tree->nodes[i].gap_bars)
            return true;
    return false;
}

msprint_error *report_fit_shape(struct printed_tree *tree, uint64_t *steps_used,
                                enum fit_result *result)
{
    *result = FIT_NO_TREE;
    if (has_run_of_spaces(tree))
        TRY(search_tree(tree, true, steps_used, result));
    return *result == FIT_NO_TREE ? search_tree(tree, false, steps_used, result) : NULL;
}
