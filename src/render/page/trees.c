/*
 * Each tree gets an allowance of bytes, and is written in both directions above the lowest floor at
 * which it fits. What is below the floor becomes one entry under its parent, so every figure that
 * is kept is exact. Wherever stacks end or are left out, their bytes are given by owner: from those
 * the page can add up any owner's share of any node, without knowing how owners are found.
 */
#include "render/page/trees.h"

#include "analyze/invert.h"

#include <stdlib.h>

enum {
    /* Bytes of JSON for all trees and their names, of which the chosen one may take a third. */
    BUDGET = 3300000,
    /* About what each takes to write: see starts_chain for a chain. */
    NODE_COST = 5,
    CHAIN_COST = 36,
    SHARE_COST = 150,
    /* The first names serve later trees too, so the tree that brings them is not held to them. */
    SHARED_NAMES_COST = 200000,
    LEAST_ALLOWANCE = 1000,
    /* Above so many nodes, only about so many trees are kept, so that each has enough room. */
    NODES_OF_SMALL_PROFILE = 60000,
    MOST_TREES = 150,
};

/* The percentages of a tree that it can be thinned to; the page's slider has the same stops. */
static const double floors[] = {0,   0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1,
                                0.2, 0.5,   1,     2,     5,    10,   20,   50};

struct packer {
    struct json *json;
    struct chart_side *run;
    enum side side;
    struct page_names *names;

    struct tree tree;
    bool is_chosen;
    struct stacks stacks;
    struct inversion inversion;
    struct attribution attribution;
    size_t listed_shares; /* only their owners' bytes are written */
    uint64_t *owned;      /* by owner; all 0 between uses */
    uint32_t *owners_met; /* those that are not 0 */
    size_t met_count;
    uint32_t *trials; /* by frame: the last that counted its name */
    size_t trial_capacity;
    uint32_t trial;

    size_t kept_trees;
    size_t thinned_trees;
    double highest_floor;
    bool has_cut_stacks;
};

/* A tree in one direction. */
struct outline {
    const msprint_node *root;
    const struct stacks *stacks;
    uint64_t floor;
};

/* At least 1: a node of no bytes has nothing to show. */
static uint64_t floor_bytes(const msprint_node *root, double percent)
{
    double exact = (double)root->bytes * percent / 100;
    uint64_t whole = (uint64_t)exact;
    return whole + (!whole || (double)whole < exact);
}

static bool is_left_out(const msprint_node *node, uint64_t floor)
{
    return node->bytes < floor || node->frame == INVERT_DROPPED;
}

/* A chain is a line of callers or callees that all have the same bytes. */
static bool starts_chain(const msprint_node *node)
{
    return node->depth == 1 || node->ascent != 1 || node->bytes != node[-1].bytes;
}

static bool fits(struct packer *packer, const msprint_node *root, uint64_t floor,
                 uint64_t allowance)
{
    uint64_t cost = 0;
    uint64_t credit = SHARED_NAMES_COST - number_min(packer->names->cost, SHARED_NAMES_COST);
    packer->trial++;
    for (const msprint_node *node = root + 1; node < root + root->span && cost <= allowance;) {
        if (is_left_out(node, floor)) {
            node += node->span;
            continue;
        }
        uint64_t name = packer->trials[node->frame] == packer->trial
                            ? 0
                            : page_frame_cost(packer->names, packer->side, node);
        uint64_t excused = number_min(name, credit);
        credit -= excused;
        cost += (starts_chain(node) ? CHAIN_COST : NODE_COST) + name - excused;
        packer->trials[node++->frame] = packer->trial;
    }
    return cost <= allowance;
}

static size_t lowest_floor(struct packer *packer, const msprint_node *root, size_t floor,
                           uint64_t allowance)
{
    while (floor + 1 < COUNT_OF(floors) &&
           !fits(packer, root, floor_bytes(root, floors[floor]), allowance))
        floor++;
    return floor;
}

/* Adds up by owner the stacks that end at so many nodes. Returns their bytes. */
static uint64_t tally(struct packer *packer, const struct outline *outline,
                      const msprint_node *first, size_t count)
{
    const struct stacks *stacks = outline->stacks;
    size_t start = (size_t)(first - outline->root);
    uint64_t bytes = 0;
    for (const struct stack *stack = stacks_from(stacks, start);
         stack < stacks->list + stacks->count && stack->end < start + count; stack++) {
        bytes += stack->bytes;
        if (stack->owner == NO_OWNER ||
            packer->attribution.positions[stack->owner] > packer->listed_shares)
            continue;
        if (!packer->owned[stack->owner])
            packer->owners_met[packer->met_count++] = stack->owner;
        packer->owned[stack->owner] += stack->bytes;
    }
    return bytes;
}

static void open_chain(struct json *json, uint64_t depth, uint64_t bytes)
{
    json_open(json, NULL, '[');
    json_number(json, NULL, depth);
    json_number(json, NULL, bytes);
    json_open(json, NULL, '[');
}

/* Writes the tally of the bytes that end with the chain, and clears it. */
static void close_chain(struct packer *packer, uint64_t bytes)
{
    struct json *json = packer->json;
    bool has_pairs = packer->met_count && packer->owned[packer->owners_met[0]] != bytes;
    json_close(json, ']');
    if (has_pairs)
        json_open(json, NULL, '[');
    for (; packer->met_count; packer->met_count--) {
        uint32_t owner = packer->owners_met[packer->met_count - 1];
        json_number(json, NULL, page_owner_number(packer->names, packer->side, owner));
        if (has_pairs)
            json_number(json, NULL, packer->owned[owner]);
        packer->owned[owner] = 0;
    }
    if (has_pairs)
        json_close(json, ']');
    json_close(json, ']');
}

static void write_left_out(struct packer *packer, const struct outline *outline,
                           const msprint_node *parent)
{
    uint64_t bytes = 0;
    FOR_EACH_CHILD (child, parent)
        if (is_left_out(child, outline->floor))
            bytes += tally(packer, outline, child, child->span);
    if (!bytes)
        return;
    open_chain(packer->json, parent->depth + 1U, bytes);
    close_chain(packer, bytes);
}

static void write_outline(struct packer *packer, const char *key, struct outline outline)
{
    const msprint_node *root = outline.root;
    json_open(packer->json, key, '[');
    write_left_out(packer, &outline, root);
    for (const msprint_node *node = root + 1; node < root + root->span;) {
        if (is_left_out(node, outline.floor)) {
            node += node->span;
            continue;
        }
        open_chain(packer->json, node->depth, node->bytes);
        for (;; node++) {
            json_number(packer->json, NULL,
                        page_frame_number(packer->names, packer->side, node, packer->is_chosen));
            if (node->span == 1 || starts_chain(node + 1) || is_left_out(node + 1, outline.floor))
                break;
        }
        close_chain(packer, tally(packer, &outline, node, 1));
        write_left_out(packer, &outline, node++);
    }
    json_close(packer->json, ']');
}

static void write_shares(struct packer *packer, uint64_t floor, uint64_t most)
{
    struct json *json = packer->json;
    const struct attribution *all = &packer->attribution;
    size_t count = 0;
    json_open(json, "shares", '[');
    for (; count < all->count && count < most && all->shares[count].bytes >= floor; count++) {
        const struct share *share = &all->shares[count];
        json_open(json, NULL, '[');
        json_number(json, NULL, page_owner_number(packer->names, packer->side, share->number));
        json_number(json, NULL, share->bytes);
        json_number(json, NULL, share->owner.line);
        json_number(json, NULL,
                    page_frame_number(packer->names, packer->side, share->site, packer->is_chosen));
        for (struct text via = share->via; via.length;)
            page_write_text(json, NULL, text_split(&via, '\n'));
        json_close(json, ']');
    }
    json_close(json, ']');
    json_number(json, "ownerCount", all->count);
    json_number(json, "unattributed", all->unattributed);
    packer->listed_shares = count;
}

static msprint_error *note_claim(void *context, const struct claim *claim)
{
    struct packer *packer = context;
    struct side_names *own = &packer->names->sides[packer->side];
    size_t band = claim->owner ? bands_of_owner(&packer->run->timeline, claim->number) : BAND_OTHER;
    if (band < BAND_OTHER)
        own->uses[symbols_number(&own->functions, claim->owner)].bands |= (uint8_t)(1U << band);
    return stacks_add_claim(&packer->stacks, packer->tree.nodes, claim);
}

static msprint_error *read_tree(struct packer *packer, const struct point *point)
{
    struct owner_series *series = &packer->run->series;
    TRY(selection_read(series->selection, point->tree, &packer->tree));
    const msprint_node *root = packer->tree.nodes;
    if (!ARRAY_RESERVE_ZEROED(packer->trials, packer->trial_capacity,
                              series->selection->frames.count))
        return error_no_memory();
    TRY(page_names_cover(packer->names, packer->side, root));
    packer->is_chosen = point == packer->run->timeline.chosen;
    packer->stacks.count = 0;
    TRY(attribution_to_owners_and(&packer->attribution, &series->owners, root, note_claim, packer));
    attribution_sort(&packer->attribution);
    return NULL;
}

static msprint_error *write_tree(struct packer *packer, const struct point *point,
                                 uint64_t allowance)
{
    struct json *json = packer->json;
    struct inversion *inversion = &packer->inversion;
    TRY(read_tree(packer, point));
    const msprint_node *root = packer->tree.nodes;
    size_t floor = lowest_floor(packer, root, 0, allowance / 2);
    TRY(invert_tree(inversion, &packer->names->sides[packer->side].functions, root, &packer->stacks,
                    floor_bytes(root, floors[floor])));
    while (floor_bytes(root, floors[floor]) < inversion->floor)
        floor++;
    floor = lowest_floor(packer, inversion->nodes, floor, allowance / 2);
    uint64_t least = floor_bytes(root, floors[floor]);
    packer->kept_trees++;
    packer->thinned_trees += floor > 0;
    packer->has_cut_stacks |= inversion->is_cut;
    if (floors[floor] > packer->highest_floor)
        packer->highest_floor = floors[floor];

    json_open(json, NULL, '{');
    json_number(json, "point", (uint64_t)(point - packer->run->timeline.points));
    json_number(json, "bytes", root->bytes);
    json_literal(json, "floor", number_fixed(floors[floor], 3).string);
    write_shares(packer, least, allowance / SHARE_COST);
    write_outline(packer, "callers", (struct outline){root, &packer->stacks, least});
    write_outline(packer, "callees", (struct outline){inversion->nodes, &inversion->stacks, least});
    json_close(json, '}');
    return NULL;
}

static uint64_t spent(const struct packer *packer)
{
    return packer->json->out->drained + packer->json->out->used + packer->names->cost;
}

/* Every stride-th tree is kept, counting from the last, and the peak's and the chosen one. */
static msprint_error *write_trees(struct packer *packer)
{
    const struct bands *timeline = &packer->run->timeline;
    const struct owner_series *series = &packer->run->series;
    const struct point *end = timeline->points + timeline->point_count;
    size_t left = 0;
    uint64_t nodes = 0;
    for (const struct point *point = timeline->points; point < end; point++) {
        left += point->tree != NULL;
        nodes += point->tree ? series->trees[point->tree - series->selection->detailed].nodes : 0;
    }
    size_t stride = nodes > NODES_OF_SMALL_PROFILE ? left / MOST_TREES + 1 : 1;
    uint64_t limit = spent(packer) + BUDGET * 2 / 3;
    for (const struct point *point = timeline->points; point < end; point++) {
        if (!point->tree ||
            (--left % stride && point != timeline->chosen && point != timeline->peak))
            continue;
        uint64_t start = spent(packer);
        double share = (double)stride / (double)(left + stride);
        uint64_t allowance = limit > start ? (uint64_t)((double)(limit - start) * share) : 0;
        allowance += point == timeline->chosen ? BUDGET / 3 : 0;
        TRY(write_tree(packer, point, number_max(allowance, LEAST_ALLOWANCE)));
        limit += point == timeline->chosen ? spent(packer) - start : 0;
    }
    packer->names->has_unread_trees = packer->kept_trees < series->selection->tree_count;
    return NULL;
}

static msprint_error *describe_thinning(const struct packer *packer, struct warnings *notes)
{
    const char *whose = packer->side == OLD ? "Baseline" : "";
    struct numeral kept = number_grouped(packer->kept_trees);
    if (packer->side == NEW && packer->names->has_unread_trees)
        TRY(warnings_add(notes, whose, "Only %s of the %s trees can be opened here.", kept.string,
                         number_grouped(packer->run->series.selection->tree_count).string));
    unsigned decimals = packer->highest_floor < 0.01 ? 3 : 2;
    if (packer->thinned_trees)
        TRY(warnings_add(notes, whose,
                         "To keep this page small, %s of its %s trees left out their smallest "
                         "entries, none of which reaches %s%% of its tree.",
                         number_grouped(packer->thinned_trees).string, kept.string,
                         number_fixed(packer->highest_floor, decimals).string));
    if (packer->has_cut_stacks)
        TRY(warnings_add(notes, whose, "From the outermost caller, flame graphs stop at %s frames.",
                         number_grouped(INVERT_MOST_DEPTH).string));
    return NULL;
}

msprint_error *page_write_trees(struct json *json, struct chart *chart, enum side side,
                                struct page_names *names)
{
    struct chart_side *run = &chart->sides[side];
    struct packer packer = {.json = json, .run = run, .side = side, .names = names};
    packer.owned = calloc(run->series.owner_count + 1, sizeof *packer.owned);
    packer.owners_met = calloc(run->series.owner_count + 1, sizeof *packer.owners_met);
    json_open(json, "trees", '[');
    msprint_error *error = packer.owned && packer.owners_met ? NULL : error_no_memory();
    if (!error)
        error = side == OLD || chart->is_cumulative
                    ? write_tree(&packer, run->timeline.chosen, BUDGET / 3)
                    : write_trees(&packer);
    json_close(json, ']');
    error = error ? error : describe_thinning(&packer, &chart->notes);
    free(packer.owned);
    free(packer.owners_met);
    free(packer.trials);
    free(packer.stacks.list);
    inversion_deinit(&packer.inversion);
    attribution_deinit(&packer.attribution);
    tree_deinit(&packer.tree);
    return error;
}
