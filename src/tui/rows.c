#include "tui/rows.h"

#include <stdlib.h>
#include <strings.h>

msprint_error *analysis_init(struct analysis *analysis, const msprint_profile *profile,
                             const struct selection_options *options,
                             const struct owner_rules *rules)
{
    struct view *view = &analysis->view;
    *analysis = (struct analysis){.frames = {.sites = &view->sites, .naming = rules->naming}};
    TRY(selection_init(&analysis->selection, profile, options));
    view_init(view, &analysis->selection, rules);
    TRY(growth_init(&analysis->growth, view));
    for (uint32_t site = 0, number; site < view->sites.count; site++)
        TRY(symbols_find(&analysis->frames, site, &number));
    return NULL;
}

void analysis_deinit(struct analysis *analysis)
{
    symbols_deinit(&analysis->frames);
    growth_deinit(&analysis->growth);
    view_deinit(&analysis->view);
    selection_deinit(&analysis->selection);
}

struct row row_named(enum row_kind kind, const char *name)
{
    return (struct row){.kind = kind,
                        .symbol = SYMBOL_NAMED(name),
                        .identity = SYMBOL_NAMED(name),
                        .via = TEXT("")};
}

struct row row_of_node(const struct analysis *analysis, const struct call_tree *tree, uint32_t node)
{
    const struct symbols *frames = &analysis->frames;
    uint32_t key = tree->nodes[node].key;
    if (key == CALL_LUMP)
        return row_named(ROW_LUMP, UNATTRIBUTED);
    if (key == CALL_END)
        return row_named(ROW_END,
                         tree->shape.direction == TO_CALLERS ? "(end of stack)" : "(its own)");
    return (struct row){.kind = ROW_CODE,
                        .symbol = call_symbol(tree, node),
                        .identity =
                            frames->list[frames->by_site[tree->nodes[node].site].symbol - 1],
                        .key = key,
                        .via = TEXT("")};
}

msprint_error *rows_add(struct rows *rows, struct row row)
{
    if (!ARRAY_RESERVE(rows->list, rows->capacity, rows->count + 1))
        return error_no_memory();
    rows->list[rows->count++] = row;
    return NULL;
}

void rows_deinit(struct rows *rows)
{
    free(rows->list);
    for (enum side side = OLD; side < SIDES; side++) {
        call_tree_deinit(&rows->calls[side]);
        free(rows->subsets[side].list);
    }
}

/* How far one tree could be followed toward the place. */
struct walk {
    uint32_t node; /* the last one that it has; it is expanded */
    bool has_arrived;
};

static uint32_t find_step(const struct analysis *analysis, const struct call_tree *tree,
                          uint32_t node, const struct step *step)
{
    FOR_EACH_CALL (child, tree, node) {
        struct row row = row_of_node(analysis, tree, child);
        if (call_amount(tree, child) && row_is_chosen(&row, step))
            return child;
    }
    return CALL_ROOT;
}

static msprint_error *walk_to_place(struct call_tree *tree, const struct view_tree *source,
                                    const struct rows_request *request, struct walk *walk)
{
    struct analysis *analysis = request->analysis;
    const struct place *place = request->place;
    struct call_shape shape = request->shape;
    /* Owners are named by the view's own symbols, so that their rows are those of `top`. */
    shape.symbols = place->depth || shape.start != FROM_OWNERS ? &analysis->frames : NULL;
    TRY(call_tree_fill(tree, &analysis->view, source, shape));
    for (size_t depth = 0; depth < place->depth; depth++) {
        uint32_t child = find_step(analysis, tree, walk->node, &place->steps[depth]);
        if (child == CALL_ROOT)
            return NULL;
        TRY(call_tree_expand(tree, child));
        walk->node = child;
    }
    walk->has_arrived = true;
    return NULL;
}

static msprint_error *add_node(struct rows *rows, struct analysis *analysis, struct call_tree *tree,
                               uint32_t node)
{
    struct row row = row_of_node(analysis, tree, node);
    if (row.kind == ROW_CODE && tree->shape.start == FROM_OWNERS && tree->nodes[node].depth == 1) {
        const struct view_stack *stack;
        TRY(call_heaviest_via(tree, node, &stack));
        TRY(view_via(&analysis->view, stack, &row.via));
    }
    return rows_add(rows, row);
}

/* A child that both trees have is one row. `positions` has each key's row + 1. */
static msprint_error *add_children(struct rows *rows, struct analysis *analysis, enum side side,
                                   uint32_t parent, size_t *positions)
{
    struct call_tree *tree = &rows->calls[side];
    *(side == NEW ? &rows->whole : &rows->marked_whole) = call_amount(tree, parent);
    FOR_EACH_CALL (node, tree, parent) {
        /* CALL_END and CALL_LUMP wrap around to the first two. */
        size_t *position = &positions[(uint32_t)(tree->nodes[node].key + 2)];
        if (!call_amount(tree, node))
            continue;
        if (!*position) {
            TRY(add_node(rows, analysis, tree, node));
            *position = rows->count;
        }
        struct row *row = &rows->list[*position - 1];
        *(side == NEW ? &row->bytes : &row->marked_bytes) = call_amount(tree, node);
    }
    return NULL;
}

static void note_hidden_rows(struct rows *rows, const struct walk walks[SIDES])
{
    bool shown_may_hide = call_may_hide(&rows->calls[NEW], walks[NEW].node);
    bool marked_may_hide = call_may_hide(&rows->calls[OLD], walks[OLD].node);
    for (size_t i = 0; i < rows->count; i++) {
        struct row *row = &rows->list[i];
        row->may_be_hidden = row->kind == ROW_CODE && ((!row->bytes && shown_may_hide) ||
                                                       (!row->marked_bytes && marked_may_hide));
    }
}

msprint_error *rows_fill(struct rows *rows, const struct rows_request *request)
{
    struct walk walks[SIDES] = {{0}};
    rows->count = rows->folded_count = 0;
    rows->whole = rows->marked_whole = 0;
    for (enum side side = OLD; side < SIDES; side++)
        if (request->trees[side])
            TRY(walk_to_place(&rows->calls[side], request->trees[side], request, &walks[side]));
    size_t *positions = calloc(rows->calls[NEW].shape.symbols->count + 2, sizeof *positions);
    msprint_error *error = positions ? NULL : error_no_memory();
    /* The shown tree goes first, so that a row has the line that is heaviest there. */
    for (int side = NEW; positions && !error && side >= OLD; side--)
        if (walks[side].has_arrived)
            error =
                add_children(rows, request->analysis, (enum side)side, walks[side].node, positions);
    free(positions);
    if (request->trees[OLD])
        note_hidden_rows(rows, walks);
    return error;
}

/* With no mark, the change is the bytes. Rows that are no code come last. */
static int compare_rows(const void *left, const void *right)
{
    const struct row *a = left;
    const struct row *b = right;
    int order = (b->kind == ROW_CODE) - (a->kind == ROW_CODE);
    order = order ? order
                  : number_compare(change_size((uint64_t[]){b->marked_bytes, b->bytes}),
                                   change_size((uint64_t[]){a->marked_bytes, a->bytes}));
    order = order ? order : number_compare(b->bytes, a->bytes);
    return order ? order : symbol_compare(&a->symbol, &b->symbol);
}

msprint_error *rows_rank(struct rows *rows, const struct rows_request *request)
{
    const struct step *chosen = &request->place->steps[request->place->depth];
    double least = (double)number_max(rows->whole, rows->marked_whole) * request->threshold / 100;
    struct row folded = row_named(ROW_FOLDED, "(below the threshold)");
    size_t kept = 0;
    if (!rows->count)
        return NULL;
    qsort(rows->list, rows->count, sizeof *rows->list, compare_rows);
    for (const struct row *row = rows->list; row < rows->list + rows->count; row++) {
        if (row->kind != ROW_CODE || (double)number_max(row->bytes, row->marked_bytes) >= least ||
            row_is_chosen(row, chosen)) {
            rows->list[kept++] = *row;
            continue;
        }
        folded.bytes += row->bytes;
        folded.marked_bytes += row->marked_bytes;
    }
    rows->folded_count = rows->count - kept;
    rows->count = kept;
    return rows->folded_count ? rows_add(rows, folded) : NULL;
}

bool query_matches_text(struct text query, struct text text)
{
    for (; text.length >= query.length; text = text_from(text, 1))
        if (strncasecmp(text.data, query.data, query.length) == 0)
            return true;
    return false;
}

bool query_matches_symbol(struct text query, const struct symbol *symbol)
{
    return query_matches_text(query, symbol->name) || query_matches_text(query, symbol->file) ||
           query_matches_text(query, path_base_name(symbol->object));
}

/* No node is heavier than its parent, so only those heavier than the best so far are expanded. */
static msprint_error *find_heaviest(struct call_tree *tree, const bool *is_match, uint32_t *found)
{
    uint64_t most = 0;
    for (uint32_t node = call_next(tree, CALL_ROOT, true); node != CALL_ROOT;) {
        uint32_t key = tree->nodes[node].key;
        if (call_amount(tree, node) > most && call_is_code(key) && is_match[key]) {
            most = call_amount(tree, node);
            *found = node;
        }
        bool descends = call_amount(tree, node) > most && tree->nodes[node].depth < MOST_STEPS &&
                        (call_is_code(key) || tree->shape.direction == TO_CALLEES);
        if (descends)
            TRY(call_tree_expand(tree, node));
        node = call_next(tree, node, descends);
    }
    return NULL;
}

msprint_error *rows_seek(struct rows *rows, const struct rows_request *request, struct text query,
                         uint32_t *found)
{
    struct symbols *frames = &request->analysis->frames;
    struct call_shape shape = request->shape;
    shape.symbols = frames;
    *found = CALL_ROOT;
    TRY(call_tree_fill(&rows->calls[NEW], &request->analysis->view, request->trees[NEW], shape));
    bool *is_match = calloc(frames->count + 1, sizeof *is_match);
    if (!is_match)
        return error_no_memory();
    for (size_t i = 0; i < frames->count; i++)
        is_match[i] = query_matches_symbol(query, &frames->list[i]);
    msprint_error *error = find_heaviest(&rows->calls[NEW], is_match, found);
    free(is_match);
    return error;
}
