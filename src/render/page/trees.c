#include "render/page/trees.h"

#include "analyze/invert.h"

#include <stdlib.h>

enum {
    /* Bytes of JSON for all trees and their names, of which the chosen one may take a third. */
    BUDGET = 3300000,
    /* About what each takes to write: see starts_run for a run. */
    NODE_COST = 5,
    RUN_COST = 17,
    FRAME_COST = 30,
    SHARE_COST = 100,
    LEAST_ALLOWANCE = 1000,
    /* With more nodes than these, only about so many trees are kept, so that each has enough room.
     */
    NODES_OF_SMALL_PROFILE = 60000,
    MOST_TREES = 150,
    LONGEST_TEXT = 1000,
};

/* The percentages of a tree that it can be thinned to; the page's slider has the same stops. */
static const double floors[] = {0,   0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1,
                                0.2, 0.5,   1,     2,     5,    10,   20,   50};

/* Numbers things in the order of their first use, so that the page lists only those. */
struct numbering {
    uint32_t *numbers; /* a thing's number + 1 */
    uint32_t *things;
    uint32_t count;
    size_t number_capacity;
    size_t thing_capacity;
};

/* A frame of the page. Site 2N is the Nth of the lines, and site 2N + 1 the Nth of the functions.
 */
struct site {
    uint32_t function; /* its site */
    uint32_t trial;    /* the last that counted its name */
    uint8_t band;      /* of a function: the band + 1 of the owner that is there */
    const char *kind;
};

struct packer {
    struct json *json;
    struct owner_series *series;
    const struct bands *timeline;
    struct tree tree;
    struct attribution attribution;
    struct symbols lines;
    struct symbols functions; /* or lines too, if the owners are lines */
    struct inversion inversion;
    struct numbering frames; /* of sites */
    struct numbering owners;
    struct site *sites;
    size_t site_capacity;
    uint32_t trial;
    uint64_t names_cost; /* of the frames that are numbered, and written after the trees */

    size_t thinned_trees;
    double highest_floor;
    bool has_cut_stacks;
};

static bool numbering_reserve(struct numbering *numbering, size_t count)
{
    return ARRAY_RESERVE_ZEROED(numbering->numbers, numbering->number_capacity, count) &&
           ARRAY_RESERVE(numbering->things, numbering->thing_capacity, count);
}

static uint32_t number_of(struct numbering *numbering, uint32_t thing)
{
    if (!numbering->numbers[thing]) {
        numbering->things[numbering->count++] = thing;
        numbering->numbers[thing] = numbering->count;
    }
    return numbering->numbers[thing] - 1;
}

void page_write_text(struct json *json, const char *key, struct text text)
{
    char shown[LONGEST_TEXT + TEXT_ESCAPE_SIZE + sizeof "..."];
    size_t length = 0;
    while (text.length && length < LONGEST_TEXT) {
        char escape[TEXT_ESCAPE_SIZE];
        struct text character = text_next_printable(&text, escape);
        memcpy(shown + length, character.data, character.length);
        length += character.length;
    }
    memset(shown + length, '.', 3);
    json_text(json, key, (struct text){shown, length + (text.length ? 3 : 0)});
}

void page_write_owner(struct json *json, const struct symbol *owner)
{
    page_write_text(json, "name", owner->name);
    page_write_text(json, "place",
                    owner->file.length ? owner->file : path_base_name(owner->object));
    json_number(json, "line", owner->line);
}

/* At least 1: a node of no bytes has nothing to show. */
static uint64_t floor_bytes(const msprint_node *root, double percent)
{
    double exact = (double)root->bytes * percent / 100;
    uint64_t whole = (uint64_t)exact;
    return whole + (!whole || (double)whole < exact);
}

/* A run is a chain of callers or callees that all have the same bytes. */
static bool starts_run(const msprint_node *node)
{
    return node->depth == 1 || node->ascent != 1 || node->bytes != node[-1].bytes;
}

static uint32_t site_of(const struct packer *packer, const msprint_node *root,
                        const msprint_node *node)
{
    return root == packer->inversion.nodes ? 2 * node->frame + 1
                                           : 2 * symbols_number(&packer->lines, node);
}

static const struct symbol *symbol_of(const struct packer *packer, uint32_t site)
{
    return &(site % 2 ? &packer->functions : &packer->lines)->list[site / 2];
}

static msprint_error *read_tree(struct packer *packer, const struct snapshot *snapshot)
{
    struct owners *owners = &packer->series->owners;
    TRY(selection_read(packer->series->selection, snapshot, &packer->tree));
    const msprint_node *root = packer->tree.nodes;
    TRY(attribution_to_owners(&packer->attribution, owners, root));
    attribution_sort(&packer->attribution);
    TRY(symbols_cover(&packer->lines, root));
    TRY(symbols_cover(&packer->functions, root));
    size_t count = 2 * packer->lines.count;
    if (!ARRAY_RESERVE_ZEROED(packer->sites, packer->site_capacity, count) ||
        !numbering_reserve(&packer->frames, count))
        return error_no_memory();
    for (const msprint_node *node = root + 1; node < root + root->span; node++) {
        struct site *line = &packer->sites[site_of(packer, root, node)];
        if (line->kind)
            continue;
        line->function = 2 * symbols_number(&packer->functions, node) + 1;
        line->kind = node_frame(node, packer->lines.frames)->is_lump ? "lump"
                     : owners_is_users(owners, node)                 ? "user"
                                                                     : "runtime";
        packer->sites[line->function].function = line->function;
        packer->sites[line->function].kind = line->kind;
    }
    return NULL;
}

/* 0 if the page has the frame already. */
static uint64_t frame_cost(const struct packer *packer, uint32_t number)
{
    const struct symbol *symbol = symbol_of(packer, number);
    if (packer->frames.numbers[number])
        return 0;
    return FRAME_COST + text_upto(symbol->name, LONGEST_TEXT).length +
           text_upto(symbol->file.length ? symbol->file : symbol->object, LONGEST_TEXT).length;
}

static uint32_t use_frame(struct packer *packer, uint32_t site)
{
    packer->names_cost += frame_cost(packer, site);
    return number_of(&packer->frames, site);
}

static bool fits(struct packer *packer, const msprint_node *root, uint64_t floor,
                 uint64_t allowance)
{
    uint64_t cost = 0;
    packer->trial++;
    for (const msprint_node *node = root + 1; node < root + root->span && cost <= allowance;) {
        if (node->bytes < floor) {
            node += node->span;
            continue;
        }
        uint32_t site = site_of(packer, root, node);
        cost += starts_run(node++) ? RUN_COST : NODE_COST;
        cost += packer->sites[site].trial == packer->trial ? 0 : frame_cost(packer, site);
        packer->sites[site].trial = packer->trial;
    }
    return cost <= allowance;
}

static void write_nodes(struct packer *packer, const char *key, const msprint_node *root,
                        uint64_t floor)
{
    struct json *json = packer->json;
    bool is_open = false;
    json_open(json, key, '[');
    for (const msprint_node *node = root + 1; node < root + root->span;) {
        if (node->bytes < floor) {
            node += node->span;
            continue;
        }
        if (starts_run(node)) {
            if (is_open)
                json_close(json, ']');
            json_open(json, NULL, '[');
            json_number(json, NULL, node->depth);
            json_number(json, NULL, node->bytes);
            is_open = true;
        }
        json_number(json, NULL, use_frame(packer, site_of(packer, root, node)));
        node++;
    }
    if (is_open)
        json_close(json, ']');
    json_close(json, ']');
}

/* A function that several owners share, as the lambdas of one file do, gets no band's colour. */
static void claim_site(struct packer *packer, uint32_t site, size_t band)
{
    uint8_t *claim = &packer->sites[site].band;
    *claim = (uint8_t)(1 + (!*claim || *claim == band + 1 ? band : BAND_OTHER));
}

static void write_shares(struct packer *packer, uint64_t floor, uint64_t most)
{
    struct json *json = packer->json;
    const struct attribution *attribution = &packer->attribution;
    json_number(json, "unattributed", attribution->unattributed);
    json_open(json, "shares", '[');
    for (size_t i = 0; i < attribution->count && i < most && attribution->shares[i].bytes >= floor;
         i++) {
        const struct share *share = &attribution->shares[i];
        json_open(json, NULL, '[');
        json_number(json, NULL, number_of(&packer->owners, share->number));
        json_number(json, NULL, share->bytes);
        json_number(json, NULL, share->owner.line);
        uint32_t site = 2 * symbols_number(&packer->functions, share->site) + 1;
        json_number(json, NULL, use_frame(packer, site));
        json_close(json, ']');
        claim_site(packer, site, bands_of_owner(packer->timeline, share->number));
    }
    json_close(json, ']');
    json_number(json, "ownerCount", attribution->count);
}

static size_t lowest_floor(struct packer *packer, const msprint_node *root, size_t floor,
                           uint64_t allowance)
{
    while (floor + 1 < COUNT_OF(floors) &&
           !fits(packer, root, floor_bytes(root, floors[floor]), allowance))
        floor++;
    return floor;
}

static msprint_error *write_tree(struct packer *packer, const struct point *point,
                                 uint64_t allowance)
{
    struct json *json = packer->json;
    struct inversion *inversion = &packer->inversion;
    TRY(read_tree(packer, point->tree));
    const msprint_node *root = packer->tree.nodes;
    size_t floor = lowest_floor(packer, root, 0, allowance / 2);
    TRY(invert_tree(inversion, &packer->functions, root, floor_bytes(root, floors[floor])));
    while (floor_bytes(root, floors[floor]) < inversion->floor)
        floor++;
    floor = lowest_floor(packer, inversion->nodes, floor, allowance / 2);
    uint64_t least = floor_bytes(root, floors[floor]);
    packer->thinned_trees += floor > 0;
    packer->has_cut_stacks |= inversion->is_cut;
    if (floors[floor] > packer->highest_floor)
        packer->highest_floor = floors[floor];

    json_open(json, NULL, '{');
    json_number(json, "point", (uint64_t)(point - packer->timeline->points));
    json_number(json, "bytes", root->bytes);
    json_literal(json, "floor", number_fixed(floors[floor], 3).string);
    write_nodes(packer, "callers", root, least);
    write_nodes(packer, "callees", inversion->nodes, least);
    write_shares(packer, least, allowance / SHARE_COST);
    json_close(json, '}');
    return NULL;
}

static uint64_t spent(const struct packer *packer)
{
    return writer_position(packer->json->out) + packer->names_cost;
}

/* Every stride-th tree is kept, counting from the last, and the peak's and the chosen one. */
static msprint_error *write_trees(struct packer *packer, size_t *kept)
{
    const struct bands *timeline = packer->timeline;
    const struct point *end = timeline->points + timeline->point_count;
    size_t left = 0;
    uint64_t nodes = 0;
    for (const struct point *point = timeline->points; point < end; point++) {
        left += point->tree != NULL;
        nodes +=
            point->tree
                ? packer->series->trees[point->tree - packer->series->selection->detailed].nodes
                : 0;
    }
    size_t stride = nodes > NODES_OF_SMALL_PROFILE ? left / MOST_TREES + 1 : 1;
    uint64_t limit = spent(packer) + BUDGET * 2 / 3;
    json_open(packer->json, "trees", '[');
    for (const struct point *point = timeline->points; point < end; point++) {
        if (!point->tree ||
            (--left % stride && point != timeline->chosen && point != timeline->peak))
            continue;
        uint64_t start = spent(packer);
        double share = (double)stride / (double)(left + stride);
        uint64_t allowance = limit > start ? (uint64_t)((double)(limit - start) * share) : 0;
        allowance += point == timeline->chosen ? BUDGET / 3 : 0;
        TRY(write_tree(packer, point, allowance > LEAST_ALLOWANCE ? allowance : LEAST_ALLOWANCE));
        limit += point == timeline->chosen ? spent(packer) - start : 0;
        ++*kept;
    }
    json_close(packer->json, ']');
    return NULL;
}

static void write_frame(struct packer *packer, uint32_t site)
{
    struct json *json = packer->json;
    const struct symbol *symbol = symbol_of(packer, site);
    uint8_t band = packer->sites[packer->sites[site].function].band;
    json_open(json, NULL, '[');
    page_write_text(json, NULL, symbol->name);
    page_write_text(json, NULL,
                    symbol->file.length ? symbol->file : path_base_name(symbol->object));
    json_number(json, NULL, symbol->line);
    if (band && band <= BAND_OTHER)
        json_number(json, NULL, band - 1U);
    else
        json_string(json, NULL, packer->sites[site].kind);
    if (symbol->address)
        json_string(json, NULL, number_address(symbol->address).string);
    json_close(json, ']');
}

static void write_names(struct packer *packer)
{
    struct json *json = packer->json;
    json_open(json, "frames", '[');
    for (size_t i = 0; i < packer->frames.count; i++)
        write_frame(packer, packer->frames.things[i]);
    json_close(json, ']');
    json_open(json, "owners", '[');
    for (size_t i = 0; i < packer->owners.count; i++) {
        uint32_t owner = packer->owners.things[i];
        json_open(json, NULL, '{');
        page_write_owner(json, &packer->series->symbols[owner]);
        json_number(json, "band", bands_of_owner(packer->timeline, owner));
        json_close(json, '}');
    }
    json_close(json, ']');
}

static msprint_error *describe_thinning(const struct packer *packer, size_t kept,
                                        struct warnings *thinning)
{
    size_t tree_count = packer->series->selection->tree_count;
    if (kept < tree_count)
        TRY(warnings_add(thinning, "", "Only %s of the %s trees can be opened here.",
                         number_grouped(kept).string, number_grouped(tree_count).string));
    unsigned decimals = packer->highest_floor < 0.01 ? 3 : 2;
    if (packer->thinned_trees)
        TRY(warnings_add(thinning, "",
                         "To keep this page small, %s of its %s trees left out their smallest "
                         "entries, none of which reaches %s%% of its tree.",
                         number_grouped(packer->thinned_trees).string, number_grouped(kept).string,
                         number_fixed(packer->highest_floor, decimals).string));
    if (packer->has_cut_stacks)
        TRY(warnings_add(thinning, "", "From the outermost caller, flame graphs stop at %s frames.",
                         number_grouped(INVERT_MOST_DEPTH).string));
    return NULL;
}

msprint_error *page_write_trees(struct json *json, struct chart *chart, struct warnings *thinning)
{
    const struct frames *frames = &chart->series.selection->frames;
    struct naming naming = chart->series.owners.rules.naming;
    enum grain coarse = naming.grain == BY_LINE ? BY_SITE : BY_FUNCTION;
    struct packer packer = {.json = json,
                            .series = &chart->series,
                            .timeline = &chart->timeline,
                            .lines = {.frames = frames, .naming = {BY_SITE, naming.full_names}},
                            .functions = {.frames = frames, .naming = {coarse, naming.full_names}}};
    size_t kept = 0;
    msprint_error *error = numbering_reserve(&packer.owners, chart->series.owner_count)
                               ? write_trees(&packer, &kept)
                               : error_no_memory();
    if (!error) {
        write_names(&packer);
        error = describe_thinning(&packer, kept, thinning);
    }
    free(packer.sites);
    free(packer.frames.numbers);
    free(packer.frames.things);
    free(packer.owners.numbers);
    free(packer.owners.things);
    inversion_deinit(&packer.inversion);
    symbols_deinit(&packer.lines);
    symbols_deinit(&packer.functions);
    attribution_deinit(&packer.attribution);
    tree_deinit(&packer.tree);
    return error;
}
