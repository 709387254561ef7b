#include "analyze/owner_series.h"

#include "base/number.h"

#include <stdlib.h>

/* A path is followed while it holds 1/LEAST_SHARE of the largest heap, for so many frames. */
enum { LEAST_SHARE = 2000, LONGEST_PATH = 256 };

struct reading {
    struct owner_series *series;
    uint32_t index;
    struct tree tree;
    struct attribution attribution;
    uint64_t floor;
    uint64_t largest_lump;
    uint64_t smallest_frame;
    uint32_t *seen; /* the paths that have bytes in this tree */
    size_t seen_count;
    size_t seen_capacity;
    const msprint_node *stack[LONGEST_PATH + 1]; /* by depth */
    uint32_t paths[LONGEST_PATH + 1];            /* likewise */
};

static msprint_error *add_sighting(struct sightings *all, uint32_t subject, uint32_t tree,
                                   uint64_t bytes)
{
    if (!ARRAY_RESERVE(all->list, all->capacity, all->count + 1))
        return error_no_memory();
    all->list[all->count++] = (struct sighting){bytes, tree, tree, subject};
    return NULL;
}

/* Sets the path at the node's depth, and adds to it unless it lies inward of the claim's owner. */
static msprint_error *follow(struct reading *reading, const struct claim *claim,
                             const msprint_node *node, uint64_t bytes)
{
    struct owner_series *series = reading->series;
    uint32_t *number = &reading->paths[node->depth];
    uint32_t parent = *number = number[-1];
    TRY(paths_extend(&series->numbering, number,
                     node_frame(node, &series->selection->frames)->origin));
    /* Stacks that start alike can have different owners, so the owner is a step of the path. */
    if (node == claim->owner)
        TRY(paths_extend(&series->numbering, number, UINT32_MAX - claim->number));
    series->path_count = paths_count(&series->numbering);
    if (!ARRAY_RESERVE_ZEROED(series->paths, series->path_capacity, series->path_count))
        return error_no_memory();
    if (node->depth < claim->owner->depth)
        return NULL;
    struct owned_path *path = &series->paths[*number];
    if (path->bytes) {
        path->bytes += bytes;
        return NULL;
    }
    if (!path->latest && node == claim->owner) {
        struct symbol owner;
        TRY(owners_describe(&series->owners, claim, &owner, &path->via));
        path->line = owner.line;
    } else if (!path->latest) {
        *path = series->paths[parent];
        path->parent = parent;
        path->latest = 0;
    }
    path->owner = claim->number;
    path->frame = node->frame;
    path->is_users = owners_is_users(&series->owners, node);
    path->bytes = bytes;
    if (!ARRAY_RESERVE(reading->seen, reading->seen_capacity, reading->seen_count + 1))
        return error_no_memory();
    reading->seen[reading->seen_count++] = *number;
    return NULL;
}

static msprint_error *record_seen_paths(struct reading *reading)
{
    struct sightings *all = &reading->series->of_paths;
    for (size_t i = 0; i < reading->seen_count; i++) {
        struct owned_path *path = &reading->series->paths[reading->seen[i]];
        size_t latest = path->latest - 1;
        if (path->latest && all->list[latest].last_tree + 1 == reading->index &&
            all->list[latest].bytes == path->bytes) {
            all->list[latest].last_tree++;
        } else {
            TRY(add_sighting(all, reading->seen[i], reading->index, path->bytes));
            path->latest = all->count;
        }
        path->bytes = 0;
    }
    reading->seen_count = 0;
    return NULL;
}

static void note_size(struct reading *reading, const msprint_node *node)
{
    if (node_frame(node, &reading->series->selection->frames)->is_lump)
        reading->largest_lump = number_max(reading->largest_lump, node->bytes);
    else if (node->bytes)
        reading->smallest_frame = number_min(reading->smallest_frame, node->bytes);
}

static msprint_error *follow_claim(void *context, const struct claim *claim)
{
    struct reading *reading = context;
    const msprint_node *end = claim->end;
    note_size(reading, end);
    if (!claim->owner || claim->bytes < reading->floor || end->depth > LONGEST_PATH)
        return NULL;
    for (const msprint_node *node = end; node->depth; node -= node->ascent)
        reading->stack[node->depth] = node;
    size_t depth = end->depth - node_frame(end, &reading->series->selection->frames)->is_lump;
    for (size_t at = 1; at <= depth; at++)
        TRY(follow(reading, claim, reading->stack[at], claim->bytes));
    for (const msprint_node *node = end + 1;
         claim->is_subtree && depth == end->depth && node < end + end->span;) {
        bool is_followed = node->bytes >= reading->floor && node->depth <= LONGEST_PATH &&
                           !node_frame(node, &reading->series->selection->frames)->is_lump;
        note_size(reading, node);
        if (is_followed)
            TRY(follow(reading, claim, node, node->bytes));
        node += is_followed ? 1 : node->span;
    }
    return NULL;
}

static msprint_error *read_tree(struct reading *reading)
{
    struct owner_series *series = reading->series;
    const struct attribution *attribution = &reading->attribution;
    TRY(selection_read(series->selection, &series->selection->detailed[reading->index],
                       &reading->tree));
    const msprint_node *root = reading->tree.nodes;
    reading->largest_lump = 0;
    reading->smallest_frame = UINT64_MAX;
    TRY(attribution_to_owners_and(&reading->attribution, &series->owners, root, follow_claim,
                                  reading));
    series->owner_count = series->owners.symbols.count;
    if (!ARRAY_RESERVE(series->symbols, series->symbol_capacity, series->owner_count))
        return error_no_memory();
    /* What a threshold hid is smaller than anything that it let through. */
    uint64_t most_hidden =
        number_max(reading->floor - 1, number_min(reading->largest_lump, reading->smallest_frame));
    series->trees[reading->index] =
        (struct tree_totals){attribution->total, attribution->unattributed, attribution->concealed,
                             most_hidden, root->span};
    for (size_t i = 0; i < attribution->count; i++) {
        const struct share *share = &attribution->shares[i];
        series->symbols[share->number] = share->owner;
        TRY(add_sighting(&series->of_owners, share->number, reading->index, share->bytes));
    }
    return record_seen_paths(reading);
}

/* A counting sort, which keeps each subject's sightings in the order of their trees. */
static msprint_error *group_by_subject(struct sightings *all, size_t subjects)
{
    size_t *starts = all->starts = calloc(subjects + 2, sizeof *starts);
    struct sighting *grouped = starts ? calloc(all->count + 1, sizeof *grouped) : NULL;
    if (!grouped)
        return error_no_memory();
    for (size_t i = 0; i < all->count; i++)
        starts[all->list[i].subject + 2]++;
    for (size_t i = 0; i < subjects; i++)
        starts[i + 2] += starts[i + 1];
    for (size_t i = 0; i < all->count; i++)
        grouped[starts[all->list[i].subject + 1]++] = all->list[i];
    free(all->list);
    all->list = grouped;
    return NULL;
}

msprint_error *owner_series_init(struct owner_series *series, struct selection *selection,
                                 const struct owner_rules *rules)
{
    *series = (struct owner_series){
        .selection = selection, .trees = calloc(selection->tree_count + 1, sizeof *series->trees)};
    owners_init(&series->owners, &selection->frames, rules);
    for (size_t i = 0; i < selection->tree_count; i++)
        series->most_heap = number_max(series->most_heap, selection->detailed[i].heap);
    struct reading reading = {.series = series, .floor = series->most_heap / LEAST_SHARE + 1};
    msprint_error *error = series->trees ? NULL : error_no_memory();
    for (; !error && reading.index < selection->tree_count; reading.index++)
        error = read_tree(&reading);
    attribution_deinit(&reading.attribution);
    tree_deinit(&reading.tree);
    free(reading.seen);
    TRY(error ? error : group_by_subject(&series->of_owners, series->owner_count));
    return group_by_subject(&series->of_paths, series->path_count);
}

void owner_series_deinit(struct owner_series *series)
{
    owners_deinit(&series->owners);
    paths_deinit(&series->numbering);
    free(series->symbols);
    free(series->of_owners.list);
    free(series->of_owners.starts);
    free(series->paths);
    free(series->of_paths.list);
    free(series->of_paths.starts);
    free(series->trees);
}

static int compare_trees(const void *key, const void *element)
{
    const struct sighting *sighting = element;
    size_t tree = *(const size_t *)key;
    return (tree > sighting->last_tree) - (tree < sighting->tree);
}

const struct sighting *sightings_find(const struct sightings *all, uint32_t subject, size_t tree)
{
    size_t start = all->starts[subject];
    return bsearch(&tree, all->list + start, all->starts[subject + 1] - start, sizeof *all->list,
                   compare_trees);
}

bool owner_series_bytes(const struct owner_series *series, uint32_t owner, size_t tree,
                        uint64_t *bytes)
{
    const struct sighting *found = sightings_find(&series->of_owners, owner, tree);
    *bytes = found ? found->bytes : 0;
    return found || !series->trees[tree].concealed;
}
