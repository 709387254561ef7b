#include "model/store.h"

#include "base/number.h"
#include "model/shelf.h"

#include <stdlib.h>

struct store {
    /* The tree in the making. */
    msprint_node *nodes;
    size_t count;
    size_t capacity;
    struct shelf_place place;                 /* instead of those nodes */
    struct snapshot best[STORE_MOST_CHOICES]; /* by choice; SNAPSHOT_PLAIN until there is one */
};

static msprint_error *store_create(struct collector *collector)
{
    if (!(collector->state = calloc(1, sizeof(struct store))))
        return error_no_memory();
    return collector->plan.shelves ? shelf_create(&collector->profile->shelves) : NULL;
}

static void store_destroy(void *state)
{
    struct store *store = state;
    free(store->nodes);
    free(store);
}

static bool improves(const struct collector *collector, size_t choice, const struct snapshot *later)
{
    const struct store_settings *settings = collector->plan.settings;
    const struct snapshot *best = &((const struct store *)collector->state)->best[choice];
    if (best->kind == SNAPSHOT_PLAIN)
        return choice_prefers(settings->choices[choice], later, NULL);
    return later->tree_index > best->tree_index &&
           choice_prefers(settings->choices[choice], later, best);
}

static bool is_wanted(const struct collector *collector, const struct snapshot *snapshot)
{
    const struct store_settings *settings = collector->plan.settings;
    const struct snapshot *best = ((const struct store *)collector->state)->best;
    for (size_t i = 0; settings && i < settings->choice_count; i++)
        if ((best[i].kind != SNAPSHOT_PLAIN && best[i].tree_index == snapshot->tree_index) ||
            improves(collector, i, snapshot))
            return true;
    if (!settings || !snapshot->tally_count)
        return !settings;
    const struct tree *tally = profile_tally(collector->profile, (enum count)snapshot->tally_count);
    return !tally || tally->snapshot.tree_index == snapshot->tree_index;
}

static bool store_begin(struct collector *collector)
{
    struct store *store = collector->state;
    store->count = 0;
    if (collector->plan.shelves)
        store->place = shelf_begin(collector->profile->shelves);
    collector->floor = collector->defers_trees ? UINT64_MAX : collector->plan.skims_empty;
    return is_wanted(collector, &collector->current);
}

static msprint_error *add_batch(struct collector *collector, const struct node_record *records,
                                size_t count)
{
    struct store *store = collector->state;
    struct text labels[SHELF_BATCH];
    uint32_t frames[SHELF_BATCH];
    for (size_t i = 0; i < count; i++)
        labels[i] = record_label(&records[i]);
    TRY(frames_add_labels(&collector->profile->frames, labels, count, frames));
    size_t first = store->count;
    store->count += count;
    if (store->place.shelf)
        return shelf_add(collector->profile->shelves, &store->place, records, frames, count);
    if (!ARRAY_RESERVE(store->nodes, store->capacity, store->count))
        return error_no_memory();
    for (size_t i = 0; i < count; i++)
        store->nodes[first + i] = (msprint_node){.bytes = records[i].bytes,
                                                 .frame = frames[i],
                                                 .depth = records[i].depth,
                                                 .flags = records[i].flags};
    return NULL;
}

static msprint_error *store_nodes(struct collector *collector, const struct node_record *records,
                                  size_t count)
{
    const struct store *store = collector->state;
    if (collector->defers_trees)
        return NULL;
    if (count > UINT32_MAX - store->count)
        return error_create(ERROR_REFUSED, "more nodes in one tree than the limit of 2^32 - 1");
    for (size_t done = 0; done < count; done += SHELF_BATCH)
        TRY(add_batch(collector, records + done, (size_t)number_min(count - done, SHELF_BATCH)));
    return NULL;
}

/* Takes over the tree if it succeeds, and lets go of the trees that it outdoes. */
static msprint_error *add_tree(struct collector *collector, struct tree *tree)
{
    const struct store_settings *settings = collector->plan.settings;
    msprint_profile *profile = collector->profile;
    if (!ARRAY_RESERVE(profile->trees, profile->tree_capacity, profile->tree_count + 1))
        return error_no_memory();
    for (size_t i = 0; settings && i < settings->choice_count; i++)
        if (improves(collector, i, &tree->snapshot))
            ((struct store *)collector->state)->best[i] = tree->snapshot;
    profile->trees[profile->tree_count++] = *tree;
    *tree = (struct tree){0};
    for (size_t i = profile->tree_count; settings && i--;) {
        if (is_wanted(collector, &profile->trees[i].snapshot))
            continue;
        tree_deinit(&profile->trees[i]);
        profile->tree_count--;
        memmove(&profile->trees[i], &profile->trees[i + 1],
                (profile->tree_count - i) * sizeof *profile->trees);
    }
    return NULL;
}

static msprint_error *take_nodes(struct collector *collector, struct tree *tree)
{
    struct store *store = collector->state;
    tree->place = store->place;
    if (!store->place.shelf) {
        tree->has_excess = nodes_link(store->nodes, store->count);
        if (!(tree->nodes = realloc(store->nodes, store->count * sizeof *tree->nodes)))
            return error_no_memory();
        store->nodes = NULL;
        store->capacity = 0;
    }
    for (size_t count = 0; collector->counts && count < COUNT_KINDS; count++) {
        tree->counts[count] = collector->counts[count];
        collector->counts[count] = NULL;
    }
    return NULL;
}

static msprint_error *store_end(struct collector *collector)
{
    struct tree tree = {.snapshot = collector->current, .position = collector->tree_position};
    msprint_error *error = collector->defers_trees ? NULL : take_nodes(collector, &tree);
    error = error ? error : add_tree(collector, &tree);
    tree_deinit(&tree);
    return error;
}

static msprint_error *move_trees(struct collector *collector, msprint_profile *from,
                                 uint32_t *new_frames)
{
    const struct intern *labels = &from->frames.keys;
    TRY(frames_add_labels(&collector->profile->frames, labels->strings, labels->count, new_frames));
    for (struct tree *tree = from->trees; tree < from->trees + from->tree_count; tree++) {
        for (size_t i = 0; tree->nodes && i < tree->nodes->span; i++)
            tree->nodes[i].frame = new_frames[tree->nodes[i].frame];
        tree->snapshot.tree_index += collector->trees_seen;
        TRY(add_tree(collector, tree));
    }
    return NULL;
}

static msprint_error *store_join(struct collector *collector, struct collector *part)
{
    if (!part->profile->tree_count)
        return NULL;
    uint32_t *new_frames = calloc(part->profile->frames.keys.count + 1, sizeof *new_frames);
    msprint_error *error =
        new_frames ? move_trees(collector, part->profile, new_frames) : error_no_memory();
    struct shelf *shelf = part->profile->shelves;
    if (!shelf) {
        free(new_frames);
        return error;
    }
    /* Second in the list, since the first is the one that is still being filled. */
    part->profile->shelves = NULL;
    shelf->frames = new_frames;
    shelf->next = collector->profile->shelves->next;
    collector->profile->shelves->next = shelf;
    return error;
}

struct collector_plan store_plan(const struct store_settings *settings)
{
    static const struct tree_sink sink = {store_create, store_destroy, store_begin,
                                          store_nodes,  store_end,     store_join};
    return (struct collector_plan){
        .sink = &sink, .settings = settings, .may_defer = settings != NULL};
}
