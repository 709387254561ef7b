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
};

struct packer {
    struct json *json;
    const struct export_request *request;
    const struct timeline *timeline;
    struct sites sites;
    struct inversion inversion;
    struct numbering frames;
    struct numbering owners;
    uint8_t *site_bands;   /* by function: the band + 1 of the owner that is there */
    uint32_t *site_trials; /* the last trial that counted the site's name */
    uint32_t trial;
    uint64_t names_cost; /* of the frames that are numbered, and written after the trees */

    size_t thinned_trees;
    double highest_floor;
    bool has_cut_stacks;
};

static bool numbering_init(struct numbering *numbering, size_t count)
{
    numbering->numbers = calloc(count + 1, 2 * sizeof *numbering->numbers);
    numbering->things = numbering->numbers ? numbering->numbers + count : NULL;
    return numbering->numbers;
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

void page_write_owner(struct json *json, const struct owner *owner)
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
    return root == packer->inversion.nodes ? node->label : sites_number(&packer->sites, node);
}

/* 0 if the page has the frame already. */
static uint64_t frame_cost(const struct packer *packer, uint32_t number)
{
    const struct site *site = &packer->sites.list[number];
    if (packer->frames.numbers[number])
        return 0;
    return FRAME_COST + text_upto(site->name, LONGEST_TEXT).length +
           text_upto(site->place, LONGEST_TEXT).length;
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
        cost += packer->site_trials[site] == packer->trial ? 0 : frame_cost(packer, site);
        packer->site_trials[site] = packer->trial;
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
    uint8_t *claim = &packer->site_bands[site];
    *claim = (uint8_t)(1 + (!*claim || *claim == band + 1 ? band : BAND_OTHER));
}

static msprint_error *write_shares(struct packer *packer, const struct tree *tree, uint64_t floor,
                                   uint64_t most)
{
    struct json *json = packer->json;
    struct attribution attribution;
    TRY(owners_attribute(packer->request->owners, tree, &attribution));
    json_number(json, "unattributed", attribution.unattributed);
    json_open(json, "shares", '[');
    for (size_t i = 0; i < attribution.count && i < most && attribution.shares[i].bytes >= floor;
         i++) {
        const struct share *share = &attribution.shares[i];
        json_open(json, NULL, '[');
        json_number(json, NULL, number_of(&packer->owners, share->number));
        json_number(json, NULL, share->bytes);
        json_number(json, NULL, share->owner.line);
        uint32_t site = packer->sites.list[sites_number(&packer->sites, share->site)].function;
        json_number(json, NULL, use_frame(packer, site));
        json_close(json, ']');
        claim_site(packer, site, timeline_band_of(packer->timeline, share->number));
    }
    json_close(json, ']');
    json_number(json, "ownerCount", attribution.count);
    free(attribution.shares);
    return NULL;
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
    const msprint_node *root = point->tree->nodes;
    size_t floor = lowest_floor(packer, root, 0, allowance / 2);
    TRY(invert_tree(inversion, &packer->sites, root, packer->request->rules->grain == BY_LINE,
                    floor_bytes(root, floors[floor])));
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
    TRY(write_shares(packer, point->tree, least, allowance / SHARE_COST));
    json_close(json, '}');
    return NULL;
}

static uint64_t spent(const struct packer *packer)
{
    return packer->json->out->drained + packer->json->out->used + packer->names_cost;
}

/* Every stride-th tree is kept, counting from the last, and the peak's and the chosen one. */
static msprint_error *write_trees(struct packer *packer, size_t *kept)
{
    const struct timeline *timeline = packer->timeline;
    const struct point *end = timeline->points + timeline->point_count;
    size_t left = 0;
    uint64_t nodes = 0;
    for (const struct point *point = timeline->points; point < end; point++) {
        left += point->tree != NULL;
        nodes += point->tree ? point->tree->nodes->span : 0;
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

static void write_frame(struct packer *packer, const struct site *site)
{
    struct json *json = packer->json;
    uint8_t band = packer->site_bands[site->function];
    json_open(json, NULL, '[');
    page_write_text(json, NULL, site->name);
    page_write_text(json, NULL, site->is_object ? path_base_name(site->place) : site->place);
    json_number(json, NULL, site->line);
    if (band && band <= BAND_OTHER)
        json_number(json, NULL, band - 1U);
    else if (site->is_lump)
        json_string(json, NULL, "lump");
    else
        json_string(json, NULL,
                    owners_is_users(packer->request->owners, site->node) ? "user" : "runtime");
    if (site->address)
        json_string(json, NULL, export_address(site->address).string);
    json_close(json, ']');
}

static void write_names(struct packer *packer)
{
    struct json *json = packer->json;
    json_open(json, "frames", '[');
    for (size_t i = 0; i < packer->frames.count; i++)
        write_frame(packer, &packer->sites.list[packer->frames.things[i]]);
    json_close(json, ']');
    json_open(json, "owners", '[');
    for (size_t i = 0; i < packer->owners.count; i++) {
        uint32_t owner = packer->owners.things[i];
        json_open(json, NULL, '{');
        page_write_owner(json, &packer->request->history->owners[owner]);
        json_number(json, "band", timeline_band_of(packer->timeline, owner));
        json_close(json, '}');
    }
    json_close(json, ']');
}

static msprint_error *tell_thinning(const struct packer *packer, size_t kept,
                                    struct warnings *thinning)
{
    size_t tree_count = packer->request->profile->tree_count;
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

static msprint_error *pack(struct packer *packer, struct warnings *thinning)
{
    const struct export_request *request = packer->request;
    const msprint_profile *profile = request->profile;
    TRY(sites_init(&packer->sites, profile, profile->trees, profile->tree_count,
                   request->rules->full_names));
    packer->site_bands = calloc(packer->sites.count + 1, sizeof *packer->site_bands);
    packer->site_trials = calloc(packer->sites.count + 1, sizeof *packer->site_trials);
    if (!packer->site_bands || !packer->site_trials ||
        !numbering_init(&packer->frames, packer->sites.count) ||
        !numbering_init(&packer->owners, request->history->owner_count))
        return error_no_memory();
    size_t kept = 0;
    TRY(write_trees(packer, &kept));
    write_names(packer);
    return tell_thinning(packer, kept, thinning);
}

msprint_error *page_write_trees(struct json *json, const struct export_request *request,
                                const struct timeline *timeline, struct warnings *thinning)
{
    struct packer packer = {.json = json, .request = request, .timeline = timeline};
    msprint_error *error = pack(&packer, thinning);
    free(packer.site_bands);
    free(packer.site_trials);
    free(packer.frames.numbers);
    free(packer.owners.numbers);
    inversion_deinit(&packer.inversion);
    sites_deinit(&packer.sites);
    return error;
}
