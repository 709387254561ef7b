/*
 * The nodes come in pre-order, so each is either the child of the one before, or the next sibling
 * of that one or of one of its ancestors. Two facts rule out most choices: children sum to their
 * parent, and the bars between two nodes are those of one indent, or of two if the first is a leaf.
 * A depth-first search with backtracking tries the rest, likeliest first, and goes on after the
 * first fit to learn whether there is a second. Its steps are limited, since a tree of equal sizes
 * can have exponentially many partial fits.
 */
#include "parse/pasted/shape.h"

#include "base/number.h"

#include <stdlib.h>

/* The search may take steps in proportion to a report's size, plus about a second's worth. */
enum { SPARE_STEPS = 8000000, STEPS_PER_NODE = 500, MOST_STATES = 500000 };
/* Massif's default --depth, at which chains of callers end. */
enum { USUAL_DEPTH = 30 };

/* The root is nobody's sibling, so its index can stand for none. */
enum { NO_SIBLING = 0 };

/* Nothing here depends on later nodes but has_bar, so backing up has nothing to undo. */
struct place {
    size_t parent;
    size_t depth;
    size_t bars;         /* in its parent's indent */
    size_t width;        /* of that indent, from its first bar on */
    uint64_t left;       /* of its parent's bytes, after it */
    uint64_t leaf_bytes; /* of the leaves before it */
    bool has_bar;

    size_t next_sibling; /* the next node to try as the sibling above it */
    bool tried_as_child;
    uint64_t step;  /* when it was placed; identifies it with all its ancestors */
    uint32_t state; /* see visit(); 0 for none */

    uint64_t sure_leaf_bytes; /* from it on, of the nodes that are leaves in every tree */
    uint64_t most_leaf_bytes; /* likewise, of all nodes */
    bool is_outermost;
    uint32_t state_in_fit;
};

struct search {
    const struct printed_node *nodes;
    struct place *places;
    size_t count;
    uint64_t steps;
    uint64_t most_steps;
    bool lacks_spacers;
    bool trusts_gaps;    /* lines were joined, but their spaces kept */
    bool trusts_indents; /* only the spaces before a line's first bar may be lost */
    bool trusts_depths;  /* not even those are */
    const struct printed_tree *tree;
    bool has_fit;
    struct intern states;
};

/* A first child that is smaller than its parent has a sibling after it, and so one more bar. */
static bool may_be_parent(const struct search *search, size_t index)
{
    const struct printed_node *node = &search->nodes[index];
    const struct printed_node *next = node + 1;
    if (index + 1 == search->count || node->is_lump || next->bytes > node->bytes)
        return false;
    if (search->lacks_spacers || (search->tree->is_cut && index + 2 == search->count))
        return true;
    if (next->bytes == node->bytes || (next->is_lump && !next->is_report_lump))
        return next->gap_bars >= node->gap_bars;
    return !next->is_report_lump && next->gap_bars > node->gap_bars;
}

static void prepare(struct search *search, const struct printed_tree *tree)
{
    uint64_t sure_leaf_bytes = 0;
    uint64_t most_leaf_bytes = tree->is_cut || tree->lacks_size ? UINT64_MAX : 0;
    for (size_t i = search->count; i--;) {
        struct place *place = &search->places[i];
        place->is_outermost = label_is_outermost(printed_text(tree, tree->nodes[i].label));
        if (!may_be_parent(search, i))
            sure_leaf_bytes = number_add_saturating(sure_leaf_bytes, tree->nodes[i].bytes);
        place->sure_leaf_bytes = sure_leaf_bytes;
        most_leaf_bytes = number_add_saturating(most_leaf_bytes, tree->nodes[i].bytes);
        place->most_leaf_bytes = most_leaf_bytes;
    }
}

/* Sets has_bar if the gap after the node has a bar that its indent and other_bars leave over. */
static bool deduce_bar(struct search *search, size_t index, size_t other_bars)
{
    const struct printed_node *node = &search->nodes[index];
    struct place *place = &search->places[index];
    place->has_bar = node->gap_bars > place->bars + other_bars;
    if (node->gap_bars != place->bars + other_bars + place->has_bar)
        return false;
    /* Massif sorts children, so only its own lump can come after those that ms_print hides. */
    return place->has_bar ? index && !node->is_report_lump : !place->left || node->is_lump;
}

static bool take_room(struct search *search, size_t index, uint64_t room)
{
    const struct printed_node *node = &search->nodes[index];
    struct place *place = &search->places[index];
    bool is_unbounded = search->tree->lacks_size && !place->parent;
    place->left = is_unbounded ? 0 : room - node->bytes;
    struct text indent = text_trim_start(printed_text(search->tree, node->indent));
    struct text closing = text_trim_start(printed_text(search->tree, node->closing));
    return (is_unbounded || node->bytes <= room) && !(node->is_report_lump && place->left) &&
           (!node->starts_line || node->own_bars == place->bars) &&
           (!search->trusts_depths || node->indent.length == 2 * (place->depth - 1)) &&
           (!search->trusts_indents || node->indent_is_unknown ||
            (indent.length == place->width && closing.length <= place->width + 2));
}

static bool place_as_child(struct search *search, size_t index)
{
    struct place *place = &search->places[index];
    const struct place *parent = place - 1;
    if (search->nodes[index - 1].is_lump || !deduce_bar(search, index - 1, 0))
        return false;
    /* A space in place of the line feed, and then two bytes a level. */
    if (search->trusts_gaps && search->nodes[index - 1].gap_width != 1 + 2 * parent->depth)
        return false;
    place->parent = index - 1;
    place->depth = parent->depth + 1;
    place->bars = parent->bars + parent->has_bar;
    place->width = place->bars ? parent->width + 2 : 0;
    place->leaf_bytes = parent->leaf_bytes;
    return take_room(search, index, search->nodes[index - 1].bytes);
}

static bool place_after(struct search *search, size_t index, size_t sibling_index)
{
    struct place *place = &search->places[index];
    struct place *previous = place - 1;
    const struct place *sibling = &search->places[sibling_index];
    const struct printed_node *node = &search->nodes[index];
    /* With no line to close it, a leaf has a bar if it needs one. */
    if (search->lacks_spacers)
        previous->has_bar = previous == sibling && !(node[-1].is_lump && node->is_report_lump);
    if (!(search->lacks_spacers || deduce_bar(search, index - 1, sibling->bars)) ||
        (previous != sibling && previous->has_bar) || search->nodes[sibling_index].is_report_lump ||
        !(sibling->has_bar || node->is_report_lump))
        return false;
    place->parent = sibling->parent;
    place->depth = sibling->depth;
    place->bars = sibling->bars;
    place->width = sibling->width;
    place->leaf_bytes = previous->leaf_bytes + node[-1].bytes;
    return take_room(search, index, sibling->left);
}

/*
 * The leaves sum to the root. Without these bounds, each way of breaking a chain of callers into
 * siblings, or of joining equal siblings into chains, would be refuted only at the end of the tree.
 */
static void begin_choices(struct search *search, size_t index)
{
    struct place *place = &search->places[index];
    uint64_t leaf_bytes = place[-1].leaf_bytes + search->nodes[index - 1].bytes;
    bool may_follow_leaf =
        number_add_saturating(leaf_bytes, place->sure_leaf_bytes) <= search->nodes[0].bytes;
    place->next_sibling = may_follow_leaf ? index - 1 : NO_SIBLING;
    place->tried_as_child = number_add_saturating(place[-1].leaf_bytes, place->most_leaf_bytes) <
                            search->nodes[0].bytes;
}

/* The likelier choice comes first: a child, unless the node before is where stacks end. */
static bool choose_next(struct search *search, size_t index)
{
    struct place *place = &search->places[index];
    bool follows_end = place[-1].is_outermost || place[-1].depth == USUAL_DEPTH;
    for (;; search->steps++) {
        size_t sibling = place->next_sibling;
        if (!place->tried_as_child && (!follows_end || sibling == NO_SIBLING)) {
            place->tried_as_child = true;
            if (place_as_child(search, index))
                return true;
        }
        if (sibling == NO_SIBLING)
            return false;
        const struct place *above = &search->places[sibling];
        bool can_close = !above->left && (sibling == index - 1 || !above->has_bar);
        place->next_sibling = can_close ? above->parent : NO_SIBLING;
        if (place_after(search, index, sibling))
            return true;
    }
}

static bool is_complete(struct search *search)
{
    size_t index = search->count - 1;
    if (search->tree->is_cut)
        return true;
    if (!deduce_bar(search, index, 0))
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
        search->places[i].state_in_fit = search->places[i].state;
    }
}

/*
 * Memoizes the search. What can follow a sibling depends only on its ancestors and on the bytes
 * left in its parent; with no bars, the other ancestors have no bytes left. Equal sizes reach such
 * a state in many ways, and one visit is enough: if the first fit went through the state, we have
 * found a second fit.
 */
static msprint_error *visit(struct search *search, size_t index, bool *is_new)
{
    struct place *place = &search->places[index];
    uint64_t ancestors = place->bars ? search->places[place->parent].step : place->parent;
    const uint64_t state[] = {index, place->bars, ancestors, place->left};
    size_t known = search->states.count;
    place->step = search->steps;
    place->state = 0;
    *is_new = true;
    if (place->parent == index - 1 || known == MOST_STATES)
        return NULL;
    TRY(intern_add(&search->states, (struct text){(const char *)state, sizeof state},
                   &place->state));
    *is_new = place->state++ == known;
    return NULL;
}

static msprint_error *run(struct search *search, struct printed_tree *tree, enum shape *result)
{
    size_t index = 1;
    if (index < search->count)
        begin_choices(search, index);
    *result = SHAPE_SEVERAL;
    for (; index && search->steps < search->most_steps; search->steps++) {
        if (index < search->count && choose_next(search, index)) {
            bool is_new;
            TRY(visit(search, index, &is_new));
            if (!is_new && search->places[index].state == search->places[index].state_in_fit)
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
        *result = search->has_fit ? SHAPE_ONE_SO_FAR : SHAPE_GAVE_UP;
    else
        *result = search->has_fit ? SHAPE_ONE_TREE : SHAPE_NO_TREE;
    return NULL;
}

msprint_error *shape_by_sums(struct printed_tree *tree, bool trusts_depths, enum shape *fit)
{
    uint64_t own_steps = (uint64_t)tree->count * STEPS_PER_NODE;
    /* A tree may take half of the spare steps, so that a hard one leaves some for the next. */
    struct search search = {.tree = tree,
                            .nodes = tree->nodes,
                            .places = calloc(tree->count + 1, sizeof *search.places),
                            .count = tree->count,
                            .most_steps = own_steps + (SPARE_STEPS - tree->search_steps) / 2,
                            .lacks_spacers = tree->lacks_spacers && !tree->is_cut,
                            .trusts_depths = trusts_depths};
    if (!search.places)
        return error_no_memory();
    /* If any run of spaces survives, gaps were not squeezed, and their widths give depths. */
    bool has_tabs = false;
    for (size_t i = 0; i < tree->count; i++) {
        const struct printed_node *node = &tree->nodes[i];
        struct text indent = printed_text(tree, node->indent);
        search.trusts_gaps |= i + 1 < tree->count && node->gap_width > 1 + 2 * node->gap_bars;
        search.trusts_indents |= !node->indent_is_unknown && text_contains(indent, TEXT("|  "));
        search.lacks_spacers &= !node->follows_text; /* which may have replaced callers too */
        has_tabs |= text_contains(indent, TEXT("\t"));
    }
    search.trusts_indents &= !has_tabs && !search.trusts_gaps;
    prepare(&search, tree);
    msprint_error *error = run(&search, tree, fit);
    free(search.places);
    intern_deinit(&search.states);
    uint64_t steps = number_min(search.steps, search.most_steps);
    tree->search_steps += steps > own_steps ? steps - own_steps : 0;
    return error;
}
