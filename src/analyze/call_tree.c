/*
 * Each sample has a cursor at one frame of its stack, and a node is a range of cursors. To expand a
 * node, its cursors move one frame on and are sorted by their new keys; each run of one key is a
 * child. The sort is stable, so the cursors that a recursive stack has for one sample stay next to
 * each other, and all but the first can be left out of the sums.
 */
#include "analyze/call_tree.h"

#include <stdlib.h>

/* Scratch for one key, which is all zero between uses. */
struct call_slot {
    uint64_t amount;
    uint32_t cursor_count;
    uint32_t last_sample; /* + 1 */
};

/* What children are sorted by. */
struct call_rank {
    uint64_t amount;
    const struct symbol *symbol; /* NULL unless its key is a symbol's number */
    uint32_t order;
    uint32_t key;
};

void call_tree_deinit(struct call_tree *tree)
{
    free(tree->nodes);
    free(tree->cursors);
    free(tree->moved);
    free(tree->slots);
    free(tree->ranks);
    *tree = (struct call_tree){0};
}

/* For the nodes at a depth; NULL if they go by site. */
static struct symbols *symbols_at(const struct call_tree *tree, size_t depth)
{
    return depth == 1 ? tree->shape.symbols : tree->shape.lower_symbols;
}

/* CALL_END and CALL_LUMP wrap around to the first two. NULL if memory ran out. */
static inline struct call_slot *slot_of(struct call_tree *tree, uint32_t key)
{
    size_t index = (uint32_t)(key + 2);
    return ARRAY_RESERVE_ZEROED(tree->slots, tree->slot_capacity, index + 1) ? &tree->slots[index]
                                                                             : NULL;
}

static inline void clear_slot(struct call_tree *tree, uint32_t key)
{
    tree->slots[(uint32_t)(key + 2)] = (struct call_slot){0};
}

static const struct view_stack *stack_of(const struct call_tree *tree,
                                         const struct call_cursor *cursor)
{
    return view_stack_of(tree->view, &tree->samples[cursor->sample]);
}

static inline msprint_error *set_key(const struct call_tree *tree, struct symbols *symbols,
                                     uint32_t site, struct call_cursor *cursor)
{
    bool is_lump = !cursor->outward && tree->view->sites.list[site].frame->is_lump;
    cursor->key = is_lump ? CALL_LUMP : site;
    return symbols && cursor->key == site ? symbols_find(symbols, site, &cursor->key) : NULL;
}

/* One frame outward if the way is 1, and inward if it is -1. */
static inline void move_cursor(struct call_cursor *cursor, int way)
{
    cursor->step += (uint32_t)way;
    cursor->inward = (uint16_t)(cursor->inward + way);
    cursor->outward = (uint16_t)(cursor->outward - way);
}

static inline msprint_error *advance(const struct call_tree *tree, struct symbols *symbols,
                                     struct call_cursor *cursor)
{
    const struct view *view = tree->view;
    int way = tree->shape.direction == TO_CALLERS ? 1 : -1;
    const uint16_t *left = way > 0 ? &cursor->outward : &cursor->inward;
    uint32_t from = cursor->key;
    /* A stack that is all runtime code would otherwise show nothing. */
    bool hides_runtime = tree->shape.hides_runtime && *left &&
                         view->sites.list[view->steps[cursor->step]].code != CODE_RUNTIME;
    while (*left) {
        move_cursor(cursor, way);
        uint32_t site = view->steps[cursor->step];
        if (hides_runtime && view->sites.list[site].code == CODE_RUNTIME)
            continue;
        TRY(set_key(tree, symbols, site, cursor));
        if (cursor->key != from || !tree->shape.folds_recursion)
            return NULL;
    }
    cursor->key = CALL_END;
    return NULL;
}

static uint32_t site_of(const struct call_tree *tree, size_t depth,
                        const struct call_cursor *cursor)
{
    if (depth == 1 && tree->shape.start == FROM_OWNERS)
        return stack_of(tree, cursor)->owner_site;
    if (cursor->key == CALL_END || (cursor->key == CALL_LUMP && !stack_of(tree, cursor)->depth))
        return NO_SITE;
    return tree->view->steps[cursor->step];
}

/* Adds a cursor's amount to the slot of a key, which it gives. NULL if memory ran out. */
static inline struct call_slot *add_to_slot(struct call_tree *tree,
                                            const struct call_cursor *cursor, uint32_t key)
{
    const struct sample *sample = &tree->samples[cursor->sample];
    struct call_slot *slot = slot_of(tree, key);
    if (!slot)
        return NULL;
    if (slot->last_sample != cursor->sample + 1 && sample->count == tree->ranked)
        slot->amount = number_add_saturating(slot->amount, sample->amount);
    slot->last_sample = cursor->sample + 1;
    slot->cursor_count++;
    return slot;
}

/* As add_to_slot, and keeps the cursor if its key now leads. */
static inline msprint_error *weigh(struct call_tree *tree, const struct call_cursor *cursor,
                                   uint32_t key, const struct call_cursor **best, uint64_t *most)
{
    const struct call_slot *slot = add_to_slot(tree, cursor, key);
    if (!slot)
        return error_no_memory();
    if (!*best || slot->amount > *most) {
        *best = cursor;
        *most = slot->amount;
    }
    return NULL;
}

/* Sites outside the symbol's own file, which were inlined with no record of that, do not count. */
static msprint_error *find_heaviest_line(struct call_tree *tree, struct call_node *node)
{
    struct symbols *symbols = symbols_at(tree, node->depth);
    const struct call_cursor *first = tree->cursors + node->first_cursor;
    const struct call_cursor *end = first + node->cursor_count;
    const struct call_cursor *other = first + 1;
    node->site = site_of(tree, node->depth, first);
    if (!symbols || !call_is_code(node->key) || tree->shape.skips_lines)
        return NULL;
    while (other < end && site_of(tree, node->depth, other) == node->site)
        other++;
    if (other == end)
        return NULL;
    const struct call_cursor *best = NULL;
    uint64_t most = 0;
    for (int pass = 0; pass < 2; pass++)
        for (const struct call_cursor *cursor = first; cursor < end; cursor++) {
            uint32_t site = site_of(tree, node->depth, cursor);
            uint32_t line;
            TRY(symbols_find_line(symbols, site, &line));
            if (line != NO_LINE && !pass)
                TRY(weigh(tree, cursor, line, &best, &most));
            else if (line != NO_LINE)
                clear_slot(tree, line);
        }
    node->site = best ? site_of(tree, node->depth, best) : node->site;
    return NULL;
}

/* Moves each cursor to the place that the slot of its key has for it. */
static void sort_cursors(struct call_tree *tree, struct call_cursor *cursors, size_t count)
{
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && cursors[end].key == cursors[start].key)
            end++;
        uint64_t *place = &slot_of(tree, cursors[start].key)->amount;
        memcpy(tree->moved + *place, cursors + start, (end - start) * sizeof *cursors);
        *place += end - start;
    }
    memcpy(cursors, tree->moved, count * sizeof *cursors);
}

static int compare_ranks(const void *left, const void *right)
{
    const struct call_rank *a = left;
    const struct call_rank *b = right;
    int order = number_compare(b->amount, a->amount);
    order = order ? order : !a->symbol - !b->symbol;
    order = order || !a->symbol ? order : symbol_compare(a->symbol, b->symbol);
    return order ? order : number_compare(a->order, b->order);
}

/* Gives the tree's ranks the keys among a node's cursors, in order, and their slots the sums. */
static msprint_error *rank_keys(struct call_tree *tree, const struct call_node *node,
                                uint32_t *count)
{
    const struct call_cursor *first = tree->cursors + node->first_cursor;
    for (const struct call_cursor *cursor = first; cursor < first + node->cursor_count; cursor++) {
        const struct call_slot *slot = add_to_slot(tree, cursor, cursor->key);
        if (!slot || !ARRAY_RESERVE(tree->ranks, tree->rank_capacity, (size_t)*count + 1))
            return error_no_memory();
        if (slot->cursor_count == 1) {
            tree->ranks[*count] = (struct call_rank){.order = *count, .key = cursor->key};
            ++*count;
        }
    }
    const struct symbols *symbols = symbols_at(tree, node->depth + 1);
    for (size_t i = 0; i < *count; i++) {
        struct call_rank *rank = &tree->ranks[i];
        rank->amount = slot_of(tree, rank->key)->amount;
        rank->symbol = symbols && call_is_code(rank->key) ? &symbols->list[rank->key] : NULL;
    }
    if (*count > 1)
        qsort(tree->ranks, *count, sizeof *tree->ranks, compare_ranks);
    return NULL;
}

static void sum_amounts(const struct call_tree *tree, struct call_node *node)
{
    const struct call_cursor *cursors = tree->cursors + node->first_cursor;
    for (size_t i = 0; i < node->cursor_count; i++) {
        const struct sample *sample = &tree->samples[cursors[i].sample];
        uint64_t *amount = &node->amounts[sample->count];
        if (!i || cursors[i].sample != cursors[i - 1].sample)
            *amount = number_add_saturating(*amount, sample->amount);
    }
}

/* Gives a node a child for each key among its cursors. */
static msprint_error *split(struct call_tree *tree, uint32_t number)
{
    struct call_node parent = tree->nodes[number];
    uint32_t count = 0;
    TRY(rank_keys(tree, &parent, &count));
    if (tree->count + count >= CALL_END ||
        !ARRAY_RESERVE(tree->nodes, tree->capacity, tree->count + count) ||
        !ARRAY_RESERVE(tree->moved, tree->moved_capacity, count > 1 ? parent.cursor_count : 0))
        return error_no_memory();
    struct call_node *children = tree->nodes + tree->count;
    for (uint32_t i = 0, placed = 0; i < count; placed += children[i++].cursor_count) {
        struct call_slot *slot = slot_of(tree, tree->ranks[i].key);
        children[i] = (struct call_node){.key = tree->ranks[i].key,
                                         .parent = number,
                                         .first_cursor = parent.first_cursor + placed,
                                         .cursor_count = slot->cursor_count,
                                         .depth = parent.depth + 1};
        slot->amount = placed;
    }
    if (count > 1)
        sort_cursors(tree, tree->cursors + parent.first_cursor, parent.cursor_count);
    for (uint32_t i = 0; i < count; i++)
        clear_slot(tree, children[i].key);
    for (uint32_t i = 0; i < count; i++) {
        sum_amounts(tree, &children[i]);
        TRY(find_heaviest_line(tree, &children[i]));
    }
    tree->nodes[number].first_child = (uint32_t)tree->count;
    tree->nodes[number].child_count = count;
    tree->count += count;
    return NULL;
}

/*
 * As advance, for all cursors of a node, if the shape skips no frames. Neighbours are mostly at one
 * site, whose key is then found only once. Says whether that was so for all of them.
 */
static msprint_error *advance_all(struct call_tree *tree, const struct call_node *node,
                                  bool *is_one_site)
{
    const uint32_t *steps = tree->view->steps;
    struct call_cursor *first = tree->cursors + node->first_cursor;
    struct call_cursor *end = first + node->cursor_count;
    int way = tree->shape.direction == TO_CALLERS ? 1 : -1;
    uint32_t last_site = NO_SITE;
    uint32_t key = CALL_END;
    size_t changes = 0;
    for (struct call_cursor *cursor = first; cursor < end; cursor++) {
        uint32_t site = NO_SITE;
        if (way > 0 ? cursor->outward : cursor->inward) {
            move_cursor(cursor, way);
            site = steps[cursor->step];
        }
        if (site != last_site) {
            cursor->key = CALL_END;
            if (site != NO_SITE)
                TRY(set_key(tree, tree->shape.lower_symbols, site, cursor));
            key = cursor->key;
            last_site = site;
            changes += cursor > first;
        }
        cursor->key = key;
    }
    *is_one_site = !changes;
    return NULL;
}

/* Most nodes have one child, at one site. It needs no sorting, and has its parent's sums. */
static msprint_error *add_only_child(struct call_tree *tree, uint32_t number)
{
    if (tree->count + 1 >= CALL_END || !ARRAY_RESERVE(tree->nodes, tree->capacity, tree->count + 1))
        return error_no_memory();
    struct call_node *parent = &tree->nodes[number];
    const struct call_cursor *first = tree->cursors + parent->first_cursor;
    struct call_node *child = &tree->nodes[tree->count];
    *child = *parent;
    child->key = first->key;
    child->parent = number;
    child->site = site_of(tree, ++child->depth, first);
    parent->first_child = (uint32_t)tree->count++;
    parent->child_count = 1;
    return NULL;
}

msprint_error *call_tree_expand(struct call_tree *tree, uint32_t number)
{
    const struct call_node *node = &tree->nodes[number];
    if (node->first_child || node->key == CALL_END)
        return NULL;
    bool is_by_via = tree->shape.is_by_site && tree->shape.start == FROM_OWNERS &&
                     node->depth == 1 && node->key != CALL_LUMP;
    if (!is_by_via && !tree->shape.hides_runtime && !tree->shape.folds_recursion) {
        bool is_one_site;
        TRY(advance_all(tree, node, &is_one_site));
        return is_one_site ? add_only_child(tree, number) : split(tree, number);
    }
    struct call_cursor *first = tree->cursors + node->first_cursor;
    for (struct call_cursor *cursor = first; cursor < first + node->cursor_count; cursor++)
        if (is_by_via)
            cursor->key = stack_of(tree, cursor)->via;
        else
            TRY(advance(tree, tree->shape.lower_symbols, cursor));
    return split(tree, number);
}

static size_t find_main(const struct view *view, const struct view_stack *stack)
{
    size_t entry = 0;
    for (size_t at = 1; at < stack->depth; at++) {
        const struct site *inner = view_site(view, stack, entry);
        const struct site *outer = view_site(view, stack, at);
        if (text_equals(inner->name, TEXT("main")))
            break;
        if (inner->code < CODE_LIBRARY || outer->code >= CODE_LIBRARY || outer->frame->is_lump)
            entry = at;
    }
    return entry;
}

/* The index of a stack's first frame that is a child of the root. */
static size_t start_of(const struct call_tree *tree, const struct view_stack *stack)
{
    size_t last = stack->depth ? stack->depth - 1U : 0;
    switch (tree->shape.start) {
    case FROM_OWNERS:
        return stack->owner.is_known ? stack->owner.at : last;
    case FROM_MAIN:
        return find_main(tree->view, stack);
    case FROM_OUTERMOST:
        return last;
    default:
        return 0;
    }
}

static msprint_error *add_cursors(struct call_tree *tree, uint32_t sample,
                                  const struct view_stack *stack, size_t *count)
{
    size_t start = start_of(tree, stack);
    size_t end = start + 1;
    if (tree->shape.start == FROM_ALL_FRAMES && stack->depth > 1)
        end = stack->depth - (view_lump(tree->view, stack) ? 1U : 0U);
    for (size_t at = start; at < end; at++) {
        struct call_cursor cursor = {sample, CALL_LUMP, stack->first + (uint32_t)at, (uint16_t)at,
                                     (uint16_t)(stack->depth ? stack->depth - 1 - at : 0)};
        uint32_t site = site_of(tree, 1, &cursor);
        if (site != NO_SITE)
            TRY(set_key(tree, tree->shape.symbols, site, &cursor));
        if (at > start && cursor.key == tree->cursors[*count - 1].key)
            continue;
        if (*count == UINT32_MAX ||
            !ARRAY_RESERVE(tree->cursors, tree->cursor_capacity, *count + 1))
            return error_no_memory();
        tree->cursors[(*count)++] = cursor;
    }
    return NULL;
}

msprint_error *call_tree_fill(struct call_tree *tree, struct view *view,
                              const struct view_tree *source, struct call_shape shape)
{
    shape.symbols = shape.symbols ? shape.symbols : &view->symbols;
    if (!shape.lower_symbols && !shape.is_by_site)
        shape.lower_symbols = shape.symbols;
    tree->view = view;
    tree->shape = shape;
    tree->samples = source->samples->list;
    tree->ranked = view->selection->options.count;
    tree->concealed = source->concealed;
    if (source->samples->length >= UINT32_MAX || !ARRAY_RESERVE(tree->nodes, tree->capacity, 1) ||
        !ARRAY_RESERVE(tree->cursors, tree->cursor_capacity, 1))
        return error_no_memory();
    size_t count = 0;
    for (uint32_t sample = 0; sample < source->samples->length; sample++) {
        const struct view_stack *stack = view_stack_of(view, &tree->samples[sample]);
        if (stack)
            TRY(add_cursors(tree, sample, stack, &count));
    }
    tree->nodes[CALL_ROOT] = (struct call_node){.site = NO_SITE, .cursor_count = (uint32_t)count};
    memcpy(tree->nodes->amounts, source->totals, sizeof source->totals);
    tree->count = 1;
    return split(tree, CALL_ROOT);
}

uint32_t call_find(const struct call_tree *tree, uint32_t node, uint32_t key)
{
    FOR_EACH_CALL (child, tree, node)
        if (tree->nodes[child].key == key)
            return child;
    return CALL_ROOT;
}

uint32_t call_next(const struct call_tree *tree, uint32_t node, bool descends)
{
    if (descends && tree->nodes[node].child_count)
        return tree->nodes[node].first_child;
    for (; node != CALL_ROOT; node = tree->nodes[node].parent) {
        const struct call_node *parent = &tree->nodes[tree->nodes[node].parent];
        if (node + 1 < parent->first_child + parent->child_count)
            return node + 1;
    }
    return CALL_ROOT;
}

struct symbol call_symbol(const struct call_tree *tree, uint32_t number)
{
    const struct call_node *node = &tree->nodes[number];
    const struct symbols *symbols = symbols_at(tree, node->depth);
    if (!call_is_code(node->key))
        return SYMBOL_NAMED(UNATTRIBUTED);
    struct symbol alone = symbols_describe(tree->shape.symbols, node->site);
    if (!symbols)
        return alone;
    struct symbol symbol = symbols_place(symbols, node->key, node->site);
    /* The root's children keep their files, by which two trees' rows are paired. */
    bool is_elsewhere = symbols->naming.granularity == BY_FUNCTION && symbol.file.length &&
                        !symbol.line && !text_equals(alone.file, TEXT("???"));
    return is_elsewhere && node->depth > 1 ? alone : symbol;
}

msprint_error *call_heaviest_via(struct call_tree *tree, uint32_t number,
                                 const struct view_stack **stack)
{
    const struct call_node *node = &tree->nodes[number];
    const struct site *sites = tree->view->sites.list;
    const struct frame *line = sites[node->site].frame;
    const struct call_cursor *first = tree->cursors + node->first_cursor;
    const struct call_cursor *end = first + node->cursor_count;
    const struct call_cursor *best = NULL;
    uint64_t most = 0;
    for (const struct call_cursor *cursor = first; cursor < end; cursor++) {
        const struct frame *frame = sites[stack_of(tree, cursor)->owner_site].frame;
        if (node->depth > 1 || (frame->line == line->line && text_equals(frame->file, line->file)))
            TRY(weigh(tree, cursor, stack_of(tree, cursor)->via, &best, &most));
    }
    for (const struct call_cursor *cursor = first; cursor < end; cursor++)
        if (stack_of(tree, cursor)->via + 2 < tree->slot_capacity)
            clear_slot(tree, stack_of(tree, cursor)->via);
    *stack = stack_of(tree, best ? best : first);
    return NULL;
}

bool call_may_hide(const struct call_tree *tree, uint32_t node)
{
    if (node == CALL_ROOT && tree->shape.start == FROM_OWNERS)
        return tree->concealed;
    uint32_t lump = call_find(tree, node, CALL_LUMP);
    return lump && call_amount(tree, lump);
}

msprint_error *call_path_add(struct call_path *path, const struct call_tree *tree, uint32_t node)
{
    uint32_t site = tree->nodes[node].site;
    if (!ARRAY_RESERVE(path->frames, path->capacity, path->length + 1))
        return error_no_memory();
    path->frames[path->length++] =
        (struct path_frame){.symbol = symbols_describe(tree->shape.symbols, site),
                            .amount = call_amount(tree, node),
                            .is_users = tree->view->sites.list[site].is_users,
                            .is_own_code = tree->view->sites.list[site].code == CODE_OWN};
    return NULL;
}

msprint_error *call_heaviest_child(struct call_tree *tree, uint32_t node, uint32_t *child)
{
    TRY(call_tree_expand(tree, node));
    *child = CALL_ROOT;
    FOR_EACH_CALL (each, tree, node)
        if (!*child && call_is_code(tree->nodes[each].key) && call_amount(tree, each))
            *child = each;
    return NULL;
}
