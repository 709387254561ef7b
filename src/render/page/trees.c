/*
 * The page holds a fixed number of nodes, which are divided among its trees. Each tree is written
 * in both directions, down to the lowest floor at which it fits. The children of a node that are
 * below the floor become one entry, so every figure that is kept is exact. Wherever stacks end or
 * are left out, their bytes are given by owner, from which the page's script adds up any owner's
 * part of any node. Frames and owners are numbered as they are used, and only those are listed.
 */
#include "render/page/trees.h"

#include <stdlib.h>

enum {
    MOST_NODES = 280000,           /* of one side, at about 10 bytes each */
    CHOSEN_NODES = MOST_NODES / 3, /* of those, what is set aside for the chosen tree */
    NODES_PER_ROW = 10, /* what an owner's row counts as, since it brings names with it */
    /* A profile whose stacks have more frames keeps only about MOST_TREES, so that each has room.
     */
    FRAMES_OF_SMALL_PROFILE = MOST_NODES / 5,
    MOST_TREES = 150,
    MOST_ABSENT_FUNCTIONS = 20000,
    LONGEST_TEXT = 1000,
    LONGEST_WHOLE_NAME = 8000,
};

#define NO_OWNER UINT32_MAX

/* The percentages of a tree that it can be thinned to; the page's slider has the same stops. */
static const double floors[] = {0,   0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1,
                                0.2, 0.5,   1,     2,     5,    10,   20,   50};

struct page_side {
    const struct timeline *timeline;
    struct symbols lines;     /* the page's frames, and the nodes from the allocator outward */
    struct symbols functions; /* the nodes from the outermost caller; lines if the owners are */
    uint32_t *frame_numbers;  /* by line: its number on the page + 1 */
    struct function_use {
        uint8_t bands; /* a bit for each band whose owner is charged here */
        bool is_listed;
    } * uses;         /* by function */
    uint32_t *owners; /* by the view's stack: an index in the bands' owners, or NO_OWNER */
};

/* The tree that is being written. */
struct thinned_tree {
    struct page_side *side;
    struct ranking ranking;
    struct samples samples; /* those that the call trees are made of */
    struct call_tree calls[DIRECTIONS];
    size_t floor;   /* an index in floors */
    uint64_t least; /* that floor in bytes */
    size_t node_count;
    bool is_cut; /* even the highest floor does not fit, so the deepest nodes are left out */
};

struct page_trees {
    struct json *json;
    struct chart *chart;
    size_t parts;
    struct page_side sides[SIDES];
    struct thinned_tree tree;

    struct page_frame {
        const struct page_side *side;
        uint32_t site;
    } * frames; /* by number */
    size_t frame_count;
    struct intern whole_names;
    struct page_owner {
        uint32_t number;     /* on the page + 1 */
        bool has_row;        /* in this tree; only such owners' bytes are written */
        uint64_t bytes;      /* at the end of this chain */
    } * owners;              /* as in the bands */
    uint32_t *listed_owners; /* by number */
    size_t listed_count;
    uint32_t *chain_owners; /* those that have bytes at the end of this chain */
    size_t chain_owner_count;
};

/* For a site that page_trees_create has seen. */
static uint32_t symbol_of(const struct symbols *symbols, uint32_t site)
{
    return symbols->by_site[site].symbol - 1;
}

static msprint_error *learn_stack(struct page_side *side, const struct bands *bands,
                                  const struct view_stack *stack)
{
    struct view *view = side->timeline->view;
    const uint32_t *sites = view->steps + stack->first;
    uint32_t *owner = &side->owners[stack - view->stacks];
    uint32_t symbol;
    for (size_t at = 0; at < stack->depth; at++) {
        TRY(symbols_find(&side->lines, sites[at], &symbol));
        TRY(symbols_find(&side->functions, sites[at], &symbol));
    }
    *owner = NO_OWNER;
    if (!stack->owner.is_known)
        return NULL;
    TRY(symbols_find(&view->symbols, stack->owner_site, &symbol));
    *owner = side->timeline->owners[symbol];
    TRY(symbols_find(&side->functions, sites[stack->owner.at], &symbol));
    if (bands->owners[*owner].band < BAND_OTHER)
        side->uses[symbol].bands |= (uint8_t)(1U << bands->owners[*owner].band);
    return NULL;
}

/* Finds the symbols and the owner of every stack that ever holds anything. */
static msprint_error *init_side(struct page_side *side, const struct bands *bands,
                                const struct timeline *timeline)
{
    const struct view *view = timeline->view;
    struct naming naming = view->rules.naming;
    bool is_by_line = naming.granularity == BY_LINE || naming.granularity == BY_ADDRESS;
    naming.granularity = is_by_line ? BY_SITE : BY_FUNCTION;
    *side = (struct page_side){
        .timeline = timeline,
        .lines = {.sites = &view->sites, .naming = {BY_SITE, .full_names = true}},
        .functions = {.sites = &view->sites, .naming = naming},
        .frame_numbers = calloc(view->sites.count + 1, sizeof *side->frame_numbers),
        .uses = calloc(view->sites.count + 1, sizeof *side->uses),
        .owners = calloc(view->stack_count + 1, sizeof *side->owners),
    };
    if (!side->frame_numbers || !side->uses || !side->owners)
        return error_no_memory();
    const struct samples *peaks = &timeline->growth.history.peaks;
    for (size_t i = 0; i < peaks->length; i++)
        TRY(learn_stack(side, bands, view_stack_of(view, &peaks->list[i])));
    return NULL;
}

msprint_error *page_trees_create(struct json *json, struct chart *chart, size_t parts,
                                 struct page_trees **made)
{
    const struct bands *bands = &chart->bands;
    struct page_trees *page = *made = calloc(1, sizeof *page);
    if (!page)
        return error_no_memory();
    page->json = json;
    page->chart = chart;
    page->parts = parts;
    for (enum side side = bands->first_side; side < SIDES; side++)
        TRY(init_side(&page->sides[side], bands, &bands->sides[side]));
    size_t line_count = page->sides[OLD].lines.count + page->sides[NEW].lines.count;
    page->frames = calloc(line_count + 1, sizeof *page->frames);
    page->owners = calloc(bands->owner_count + 1, sizeof *page->owners);
    page->listed_owners = calloc(bands->owner_count + 1, sizeof *page->listed_owners);
    page->chain_owners = calloc(bands->owner_count + 1, sizeof *page->chain_owners);
    if (!page->frames || !page->owners || !page->listed_owners || !page->chain_owners)
        return error_no_memory();
    uint32_t none;
    return intern_add(&page->whole_names, TEXT(""), &none);
}

void page_trees_destroy(struct page_trees *page)
{
    if (!page)
        return;
    for (struct page_side *side = page->sides; side < page->sides + SIDES; side++) {
        symbols_deinit(&side->lines);
        symbols_deinit(&side->functions);
        free(side->frame_numbers);
        free(side->uses);
        free(side->owners);
    }
    ranking_deinit(&page->tree.ranking);
    free(page->tree.samples.list);
    call_tree_deinit(&page->tree.calls[TO_CALLERS]);
    call_tree_deinit(&page->tree.calls[TO_CALLEES]);
    free(page->frames);
    intern_deinit(&page->whole_names);
    free(page->owners);
    free(page->listed_owners);
    free(page->chain_owners);
    free(page);
}

static uint32_t frame_number(struct page_trees *page, uint32_t site)
{
    struct page_side *side = page->tree.side;
    uint32_t *number = &side->frame_numbers[symbol_of(&side->lines, site)];
    if (!*number) {
        side->uses[symbol_of(&side->functions, site)].is_listed = true;
        page->frames[page->frame_count++] = (struct page_frame){side, site};
        *number = (uint32_t)page->frame_count;
    }
    return *number - 1;
}

static uint32_t owner_number(struct page_trees *page, uint32_t owner)
{
    uint32_t *number = &page->owners[owner].number;
    if (!*number) {
        page->listed_owners[page->listed_count++] = owner;
        *number = (uint32_t)page->listed_count;
    }
    return *number - 1;
}

uint32_t page_owner_number(struct page_trees *page, enum side side, uint32_t symbol)
{
    return owner_number(page, page->sides[side].timeline->owners[symbol]);
}

/* Writes the number of the site's whole name; 0 unless the shown name is its short one. */
static msprint_error *write_whole_name(struct page_trees *page, const struct site *site,
                                       struct text shown)
{
    uint32_t number = 0;
    if (!site->frame->is_lump && text_equals(site->name, shown) &&
        !text_equals(site->function, shown))
        TRY(intern_add(&page->whole_names, site->function, &number));
    json_number(page->json, NULL, number);
    return NULL;
}

/* Empty stacks stay out of the call trees, which would count them as a lump. */
static msprint_error *fill_tree(struct thinned_tree *tree, const struct view_tree *source)
{
    struct page_side *side = tree->side;
    struct view *view = side->timeline->view;
    TRY(ranking_fill(&tree->ranking, view, source, (struct call_shape){0}));
    tree->samples =
        (struct samples){.list = tree->samples.list, .capacity = tree->samples.capacity};
    for (size_t i = 0; i < source->samples->length; i++) {
        const struct sample *sample = &source->samples->list[i];
        const struct view_stack *stack = view_stack_of(view, sample);
        if (stack && stack->depth && sample->count == view->selection->options.count)
            TRY(samples_add(&tree->samples, *sample));
    }
    const struct view_tree kept = {.samples = &tree->samples};
    TRY(call_tree_fill(&tree->calls[TO_CALLERS], view, &kept,
                       (struct call_shape){FROM_INNERMOST, TO_CALLERS, .skips_lines = true,
                                           .symbols = &side->lines}));
    return call_tree_fill(&tree->calls[TO_CALLEES], view, &kept,
                          (struct call_shape){FROM_OUTERMOST, TO_CALLEES, .skips_lines = true,
                                              .symbols = &side->functions});
}

static void set_floor(struct thinned_tree *tree, size_t floor)
{
    double exact = (double)tree->ranking.tree->total * floors[floor] / 100;
    uint64_t whole = (uint64_t)exact;
    tree->floor = floor;
    tree->least = whole + ((double)whole < exact);
}

static size_t count_rows(const struct thinned_tree *tree)
{
    const struct ranked_rows *rows = &tree->ranking.rows;
    size_t count = 0;
    while (count < rows->count && rows->list[count].amount >= tree->least)
        count++;
    return count;
}

/* Expands the nodes that reach the floor, and counts them, but gives up when they are too many. */
static msprint_error *expand_to_floor(struct thinned_tree *tree, size_t most, size_t *count)
{
    *count = count_rows(tree) * NODES_PER_ROW;
    size_t end = (size_t)number_max(tree->calls[TO_CALLERS].count, tree->calls[TO_CALLEES].count);
    for (uint32_t node = 1; node < end && *count <= most; node++)
        for (struct call_tree *calls = tree->calls; calls < tree->calls + DIRECTIONS; calls++) {
            if (node >= calls->count || calls->nodes[node].key == CALL_END ||
                call_amount(calls, node) < tree->least)
                continue;
            TRY(call_tree_expand(calls, node));
            end = (size_t)number_max(end, calls->count);
            ++*count;
        }
    return NULL;
}

/* Lowers the floor for as long as the tree has at most so many nodes, with its rows. */
static msprint_error *choose_floor(struct thinned_tree *tree, size_t most)
{
    set_floor(tree, COUNT_OF(floors) - 1);
    TRY(expand_to_floor(tree, most, &tree->node_count));
    tree->is_cut = tree->node_count > most;
    while (tree->floor && !tree->is_cut) {
        size_t count;
        set_floor(tree, tree->floor - 1);
        TRY(expand_to_floor(tree, most, &count));
        if (count > most) {
            set_floor(tree, tree->floor + 1);
            break;
        }
        tree->node_count = count;
    }
    return NULL;
}

static bool is_kept(const struct thinned_tree *tree, const struct call_tree *calls, uint32_t node)
{
    return calls->nodes[node].first_child && call_amount(calls, node) >= tree->least;
}

/*
 * The stack that gives a node's frame. From the outermost caller, a node merges the instances of a
 * template, so there it is the largest. From the allocator, any will do.
 */
static const struct view_stack *stack_to_show(const struct call_tree *calls, uint32_t number)
{
    const struct call_node *node = &calls->nodes[number];
    const struct call_cursor *cursors = calls->cursors + node->first_cursor;
    size_t count = calls->shape.direction == TO_CALLEES ? node->cursor_count : 1;
    const struct sample *largest = &calls->samples[cursors->sample];
    uint64_t most = 0;
    for (size_t i = 0; i < count; i++) {
        const struct sample *sample = &calls->samples[cursors[i].sample];
        largest = sample->amount > most ? sample : largest;
        most = number_max(most, sample->amount);
    }
    return view_stack_of(calls->view, largest);
}

static void open_chain(struct json *json, uint64_t depth, uint64_t bytes)
{
    json_open(json, NULL, '[');
    json_number(json, NULL, depth);
    json_number(json, NULL, bytes);
    json_open(json, NULL, '[');
}

/* Adds a node's stacks to those that end with this chain. Returns their bytes. */
static uint64_t add_by_owner(struct page_trees *page, const struct call_tree *calls,
                             uint32_t number)
{
    const struct call_node *node = &calls->nodes[number];
    for (size_t i = 0; i < node->cursor_count; i++) {
        const struct sample *sample =
            &calls->samples[calls->cursors[node->first_cursor + i].sample];
        uint32_t owner =
            page->tree.side->owners[view_stack_of(calls->view, sample) - calls->view->stacks];
        if (owner == NO_OWNER || !page->owners[owner].has_row)
            continue;
        if (!page->owners[owner].bytes)
            page->chain_owners[page->chain_owner_count++] = owner;
        page->owners[owner].bytes += sample->amount;
    }
    return call_amount(calls, number);
}

/* Writes the owners of the bytes that end with the chain, and clears their sums. */
static void close_chain(struct page_trees *page, uint64_t bytes)
{
    struct json *json = page->json;
    bool has_pairs = page->chain_owner_count && page->owners[page->chain_owners[0]].bytes != bytes;
    json_close(json, ']');
    if (has_pairs)
        json_open(json, NULL, '[');
    while (page->chain_owner_count) {
        uint32_t owner = page->chain_owners[--page->chain_owner_count];
        json_number(json, NULL, owner_number(page, owner));
        if (has_pairs)
            json_number(json, NULL, page->owners[owner].bytes);
        page->owners[owner].bytes = 0;
    }
    if (has_pairs)
        json_close(json, ']');
    json_close(json, ']');
}

static void write_left_out(struct page_trees *page, const struct call_tree *calls, uint32_t parent)
{
    uint64_t bytes = 0;
    FOR_EACH_CALL (child, calls, parent)
        if (calls->nodes[child].key != CALL_END && !is_kept(&page->tree, calls, child))
            bytes += add_by_owner(page, calls, child);
    if (!bytes)
        return;
    open_chain(page->json, calls->nodes[parent].depth + 1U, bytes);
    close_chain(page, bytes);
}

/* A chain goes on for as long as a node passes all of its bytes to one child. Returns its end. */
static uint32_t write_chain(struct page_trees *page, const struct call_tree *calls, uint32_t node)
{
    const struct view_stack *stack = stack_to_show(calls, node);
    const uint32_t *sites = calls->view->steps + stack->first;
    open_chain(page->json, calls->nodes[node].depth, call_amount(calls, node));
    for (;; node = calls->nodes[node].first_child) {
        uint32_t depth = calls->nodes[node].depth;
        size_t at = calls->shape.direction == TO_CALLERS ? depth - 1 : stack->depth - depth;
        json_number(page->json, NULL, frame_number(page, sites[at]));
        if (calls->nodes[node].child_count > 1 ||
            !is_kept(&page->tree, calls, calls->nodes[node].first_child))
            break;
    }
    uint32_t end = call_find(calls, node, CALL_END);
    close_chain(page, end ? add_by_owner(page, calls, end) : 0);
    return node;
}

static void write_calls(struct page_trees *page, const char *key, const struct call_tree *calls)
{
    json_open(page->json, key, '[');
    write_left_out(page, calls, CALL_ROOT);
    for (uint32_t node = call_next(calls, CALL_ROOT, true); node;) {
        bool is_written = is_kept(&page->tree, calls, node);
        if (is_written) {
            node = write_chain(page, calls, node);
            write_left_out(page, calls, node);
        }
        node = call_next(calls, node, is_written);
    }
    json_close(page->json, ']');
}

static uint32_t owner_of_row(const struct thinned_tree *tree, size_t row)
{
    const struct ranking *ranking = &tree->ranking;
    return tree->side->timeline->owners[ranking->calls.nodes[ranking->rows.list[row].node].key];
}

static msprint_error *write_row(struct page_trees *page, size_t index)
{
    struct json *json = page->json;
    const struct ranking *ranking = &page->tree.ranking;
    const struct ranked_row *row = &ranking->rows.list[index];
    json_open(json, NULL, '[');
    json_number(json, NULL, owner_number(page, owner_of_row(&page->tree, index)));
    json_number(json, NULL, row->amount);
    json_number(json, NULL, row->symbol.line);
    TRY(write_whole_name(page, &ranking->view->sites.list[ranking->calls.nodes[row->node].site],
                         row->symbol.name));
    for (struct text via = row->via; via.length;)
        page_write_text(page, NULL, text_split(&via, '\n'));
    json_close(json, ']');
    return NULL;
}

static msprint_error *write_tree(struct page_trees *page, const struct point *point,
                                 size_t most_nodes)
{
    struct json *json = page->json;
    struct thinned_tree *tree = &page->tree;
    TRY(fill_tree(tree, point->tree));
    TRY(choose_floor(tree, most_nodes));
    json_open(json, NULL, '{');
    json_number(json, "point", (uint64_t)(point - tree->side->timeline->points));
    json_number(json, "bytes", point->tree->total);
    json_literal(json, "floor", number_fixed(floors[tree->floor], 3).string);
    json_number(json, "mostHidden", number_max(point->tree->most_hidden, tree->least));
    json_number(json, "ownerCount", tree->ranking.rows.count);
    json_number(json, "unattributed", point->tree->unattributed);
    json_open(json, "rows", '[');
    size_t row_count = count_rows(tree);
    for (size_t row = 0; row < row_count; row++) {
        TRY(write_row(page, row));
        page->owners[owner_of_row(tree, row)].has_row = true;
    }
    json_close(json, ']');
    write_calls(page, "callers", &tree->calls[TO_CALLERS]);
    write_calls(page, "callees", &tree->calls[TO_CALLEES]);
    json_close(json, '}');
    for (size_t row = 0; row < row_count; row++)
        page->owners[owner_of_row(tree, row)].has_row = false;
    return NULL;
}

/* What the notes say of one side. */
struct thinning {
    size_t kept_trees;
    size_t thinned_trees;
    double highest_floor;
    bool has_cut_stacks;
};

static msprint_error *describe_thinning(const struct thinning *thinning, enum side side,
                                        size_t tree_count, struct warnings *notes)
{
    const char *whose = side == OLD ? "Baseline" : "";
    struct numeral kept = number_grouped(thinning->kept_trees);
    if (thinning->kept_trees < tree_count)
        TRY(warnings_add(notes, whose, "Only %s of the %s trees can be opened here.", kept.string,
                         number_grouped(tree_count).string));
    unsigned decimals = thinning->highest_floor < 0.01 ? 3 : 2;
    if (thinning->thinned_trees)
        TRY(warnings_add(notes, whose,
                         "To keep this page small, %s of its %s trees left out their smallest "
                         "entries, none of which reaches %s%% of its tree.",
                         number_grouped(thinning->thinned_trees).string, kept.string,
                         number_fixed(thinning->highest_floor, decimals).string));
    if (thinning->has_cut_stacks)
        TRY(warnings_add(notes, whose,
                         "Some stacks are so deep that their far ends were left out, whatever "
                         "their size."));
    return NULL;
}

/* Whether the stacks of all trees together have few frames. */
static bool is_small(const struct view *view)
{
    size_t frames = 0;
    for (size_t tree = 0; tree < view->selection->tree_count; tree++) {
        const struct samples *samples = view->trees[tree].samples;
        for (size_t i = 0; i < samples->length; i++) {
            const struct view_stack *stack = view_stack_of(view, &samples->list[i]);
            if (stack && (frames += stack->depth) > FRAMES_OF_SMALL_PROFILE)
                return false;
        }
    }
    return true;
}

/*
 * Keeps every stride-th tree, counting from the last, and the peak's and the chosen one. Each may
 * use an equal part of the nodes that the trees before it have left.
 */
msprint_error *page_write_trees(struct page_trees *page, enum side side)
{
    const struct timeline *timeline = page->sides[side].timeline;
    const struct point *end = timeline->points + timeline->point_count;
    bool only_chosen = side == OLD || page->chart->is_cumulative;
    size_t trees_left = 0;
    for (const struct point *point = timeline->points; point < end; point++)
        trees_left += point->tree != NULL;
    size_t stride = is_small(timeline->view) ? 1 : trees_left / MOST_TREES + 1;
    size_t nodes_left = only_chosen ? 0 : (MOST_NODES - CHOSEN_NODES) / page->parts;
    struct thinning thinning = {0};
    page->tree.side = &page->sides[side];
    json_open(page->json, "trees", '[');
    for (const struct point *point = timeline->points; point < end; point++) {
        if (!point->tree)
            continue;
        bool is_wanted = --trees_left % stride == 0 || point == timeline->peak;
        bool is_chosen = point == timeline->chosen;
        if (!is_chosen && (only_chosen || !is_wanted))
            continue;
        size_t trees_to_write = (size_t)number_max(1, (trees_left + stride - 1) / stride + 1);
        size_t part = nodes_left / trees_to_write;
        size_t reserved = is_chosen ? CHOSEN_NODES / page->parts : 0;
        TRY(write_tree(page, point, part + reserved));
        size_t used = page->tree.node_count;
        nodes_left -= (size_t)number_min(part, used - number_min(used, reserved));
        thinning.kept_trees++;
        thinning.thinned_trees += page->tree.floor > 0;
        thinning.has_cut_stacks |= page->tree.is_cut;
        if (floors[page->tree.floor] > thinning.highest_floor)
            thinning.highest_floor = floors[page->tree.floor];
    }
    json_close(page->json, ']');
    return describe_thinning(&thinning, side,
                             only_chosen ? 0 : timeline->view->selection->tree_count,
                             &page->chart->notes);
}

static void write_cut_text(struct json *json, const char *key, struct text text, size_t longest)
{
    char shown[LONGEST_WHOLE_NAME + TEXT_ESCAPE_SIZE + sizeof "..."];
    size_t length = 0;
    while (text.length && length < longest) {
        char escape[TEXT_ESCAPE_SIZE];
        struct text character = text_next_printable(&text, escape);
        for (size_t i = 0; i < character.length; i++)
            shown[length++] = character.data[i];
    }
    memset(shown + length, '.', 3);
    json_text(json, key, (struct text){shown, length + (text.length ? 3 : 0)});
}

void page_write_as_is(struct json *json, const char *key, struct text text)
{
    write_cut_text(json, key, text, LONGEST_TEXT);
}

void page_write_text(struct page_trees *page, const char *key, struct text text)
{
    page_write_as_is(page->json, key, chart_show(page->chart, text));
}

void page_write_run_name(struct page_trees *page, const char *key, const struct snapshot *snapshot)
{
    page_write_as_is(page->json, key, chart_run_name(page->chart, snapshot));
}

static struct text place_of(const struct symbol *symbol)
{
    return symbol->file.length ? symbol->file : path_base_name(symbol->object);
}

void page_write_symbol(struct page_trees *page, const struct symbol *symbol)
{
    struct json *json = page->json;
    page_write_text(page, "name", symbol->name);
    page_write_text(page, "place", place_of(symbol));
    json_number(json, "line", symbol->line);
    if (symbol->address)
        json_string(json, "address", number_address(symbol->address).string);
}

/* Its name and its place. */
static msprint_error *write_function(struct page_trees *page, const struct symbol *function)
{
    struct buffer title = {0};
    if (text_equals(function->name, TEXT("???")))
        symbol_write_title(function, &title);
    page_write_text(page, NULL, title.length ? buffer_text(&title) : function->name);
    page_write_text(page, NULL, place_of(function));
    msprint_error *error = buffer_check(&title);
    buffer_deinit(&title);
    return error;
}

static msprint_error *write_frame(struct page_trees *page, const struct page_frame *frame)
{
    struct json *json = page->json;
    const struct bands *bands = &page->chart->bands;
    const struct page_side *side = frame->side;
    const struct site *site = &side->lines.sites->list[frame->site];
    const struct symbol *line = &side->lines.list[symbol_of(&side->lines, frame->site)];
    uint32_t number = symbol_of(&side->functions, frame->site);
    const struct symbol *function = &side->functions.list[number];
    json_open(json, NULL, '[');
    TRY(write_function(page, function));
    json_number(json, NULL, line->line);
    json_string(json, NULL, site->frame->is_lump ? "lump" : site->is_users ? "user" : "runtime");
    json_string(json, NULL, line->address ? number_address(line->address).string : "");
    TRY(write_whole_name(page, site, function->name));
    json_open(json, NULL, '[');
    for (size_t band = 0; band < BAND_OTHER; band++)
        if (side->uses[number].bands >> band & 1)
            json_number(json, NULL,
                        owner_number(page, (uint32_t)(bands->by_band[band] - bands->owners)));
    json_close(json, ']');
    if (!text_equals(place_of(line), place_of(function)))
        page_write_text(page, NULL, place_of(line));
    json_close(json, ']');
    return NULL;
}

/* So that a search can tell what was left out from what is not in the profile. */
static msprint_error *write_absent_functions(struct page_trees *page)
{
    size_t count = 0;
    json_open(page->json, "absentFunctions", '[');
    for (const struct page_side *side = page->sides; side < page->sides + SIDES; side++)
        for (size_t i = 0; i < side->functions.count; i++) {
            if (side->uses[i].is_listed || ++count > MOST_ABSENT_FUNCTIONS)
                continue;
            json_open(page->json, NULL, '[');
            TRY(write_function(page, &side->functions.list[i]));
            json_close(page->json, ']');
        }
    json_close(page->json, ']');
    json_bool(page->json, "hasEveryFunction", count <= MOST_ABSENT_FUNCTIONS);
    return NULL;
}

msprint_error *page_write_names(struct page_trees *page)
{
    struct json *json = page->json;
    json_bool(json, "byLine", page->sides[NEW].functions.naming.granularity == BY_SITE);
    json_open(json, "frames", '[');
    for (size_t i = 0; i < page->frame_count; i++)
        TRY(write_frame(page, &page->frames[i]));
    json_close(json, ']');
    json_open(json, "wholeNames", '[');
    for (size_t i = 0; i < page->whole_names.count; i++)
        write_cut_text(json, NULL, chart_show(page->chart, page->whole_names.strings[i]),
                       LONGEST_WHOLE_NAME);
    json_close(json, ']');
    TRY(write_absent_functions(page));
    json_open(json, "owners", '[');
    for (size_t i = 0; i < page->listed_count; i++) {
        const struct band_owner *owner = &page->chart->bands.owners[page->listed_owners[i]];
        json_open(json, NULL, '{');
        page_write_symbol(page, &owner->symbol);
        json_number(json, "band", owner->band);
        json_close(json, '}');
    }
    json_close(json, ']');
    return NULL;
}
