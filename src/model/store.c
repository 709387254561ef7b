#include "model/store.h"

#include "base/number.h"

#include <stdlib.h>

struct store {
    struct stored_tree tree; /* in the making */
    size_t node_count;
    size_t node_capacity;
    struct sampler sampler;
    struct snapshot best[STORE_MOST_CHOICES]; /* by choice; SNAPSHOT_PLAIN until there is one */
};

static msprint_error *store_create(struct collector *collector)
{
    if (!(collector->state = calloc(1, sizeof(struct store))))
        return error_no_memory();
    return collector->plan.keeps & STORE_SPOOLED_NODES
               ? tree_spool_create(&collector->profile->spools)
               : NULL;
}

static void store_destroy(void *state)
{
    struct store *store = state;
    stored_tree_deinit(&store->tree);
    free(store->sampler.path);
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
    const struct stored_tree *tally =
        profile_tally(collector->profile, (enum count)snapshot->tally_count);
    return !tally || tally->snapshot.tree_index == snapshot->tree_index;
}

static bool store_begin(struct collector *collector)
{
    struct store *store = collector->state;
    stored_tree_deinit(&store->tree);
    store->node_count = store->node_capacity = store->sampler.depth = 0;
    store->sampler.has_excess = false;
    store->tree = (struct stored_tree){.snapshot = collector->current,
                                       .samples.knows[COUNT_BYTES] = true,
                                       .position = collector->tree_position};
    if (collector->plan.keeps & STORE_SPOOLED_NODES)
        store->tree.spooled = tree_spool_begin(collector->profile->spools);
    /* A node with no bytes gives no sample, so the parser may skim its callers. */
    collector->floor =
        collector->defers_trees ? UINT64_MAX : collector->plan.keeps == STORE_SAMPLES;
    return is_wanted(collector, &collector->current);
}

static msprint_error *add_batch(struct collector *collector, const struct node_record *records,
                                size_t count)
{
    struct store *store = collector->state;
    msprint_profile *profile = collector->profile;
    unsigned keeps = collector->plan.keeps;
    struct text labels[TREE_SPOOL_BATCH];
    uint32_t frames[TREE_SPOOL_BATCH];
    for (size_t i = 0; i < count; i++)
        labels[i] = record_label(&records[i]);
    TRY(frames_add_labels(&profile->frames, labels, count, frames));
    if (keeps & STORE_SAMPLES)
        TRY(sampler_add(&store->sampler, records, frames, count, &profile->stacks,
                        &store->tree.samples));
    if (keeps & STORE_SPOOLED_NODES)
        TRY(tree_spool_add(profile->spools, &store->tree.spooled, records, frames, count));
    size_t first = store->node_count;
    store->node_count += count;
    if (!(keeps & STORE_NODES))
        return NULL;
    if (!ARRAY_RESERVE(store->tree.nodes, store->node_capacity, store->node_count))
        return error_no_memory();
    for (size_t i = 0; i < count; i++)
        store->tree.nodes[first + i] = (msprint_node){.bytes = records[i].bytes,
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
    if (count > UINT32_MAX - store->node_count)
        return error_create(ERROR_REFUSED, "more nodes in one tree than the limit of 2^32 - 1");
    for (size_t done = 0; done < count; done += TREE_SPOOL_BATCH)
        TRY(add_batch(collector, records + done,
                      (size_t)number_min(count - done, TREE_SPOOL_BATCH)));
    return NULL;
}

/* Takes over the tree if it succeeds, and lets go of the trees that it outdoes. */
static msprint_error *add_tree(struct collector *collector, struct stored_tree *tree)
{
    const struct store_settings *settings = collector->plan.settings;
    msprint_profile *profile = collector->profile;
    if (!ARRAY_RESERVE(profile->trees, profile->tree_capacity, profile->tree_count + 1))
        return error_no_memory();
    for (size_t i = 0; settings && i < settings->choice_count; i++)
        if (improves(collector, i, &tree->snapshot))
            ((struct store *)collector->state)->best[i] = tree->snapshot;
    profile->trees[profile->tree_count++] = *tree;
    *tree = (struct stored_tree){0};
    for (size_t i = profile->tree_count; settings && i--;) {
        if (is_wanted(collector, &profile->trees[i].snapshot))
            continue;
        stored_tree_deinit(&profile->trees[i]);
        profile->tree_count--;
        memmove(&profile->trees[i], &profile->trees[i + 1],
                (profile->tree_count - i) * sizeof *profile->trees);
    }
    return NULL;
}

/* Gives back the room that an array had to grow in. */
static void *shrink(void *array, size_t size)
{
    void *smaller = size ? realloc(array, size) : NULL;
    return smaller ? smaller : array;
}

static msprint_error *store_end(struct collector *collector)
{
    struct store *store = collector->state;
    struct stored_tree *tree = &store->tree;
    struct samples *samples = &tree->samples;
    const struct samples *others = collector->other_counts;
    TRY(sampler_end(&store->sampler, samples));
    for (size_t i = 0; others && i < others->length; i++)
        TRY(samples_add(samples, others->list[i]));
    for (size_t count = 0; others && count < COUNT_KINDS; count++)
        samples->knows[count] |= others->knows[count];
    samples->list = shrink(samples->list, samples->length * sizeof *samples->list);
    samples->capacity = samples->length;
    tree->has_excess = store->sampler.has_excess;
    if (tree->nodes) {
        tree->has_excess = nodes_link(tree->nodes, store->node_count);
        tree->nodes = shrink(tree->nodes, store->node_count * sizeof *tree->nodes);
    }
    return add_tree(collector, tree);
}

static msprint_error *move_trees(struct collector *collector, msprint_profile *from,
                                 uint32_t *new_frames, uint32_t **new_stacks)
{
    msprint_profile *profile = collector->profile;
    const struct intern *labels = &from->frames.labels;
    TRY(frames_add_labels(&profile->frames, labels->strings, labels->count, new_frames));
    TRY(stacks_import(&profile->stacks, &from->stacks, new_frames, new_stacks));
    for (struct stored_tree *tree = from->trees; tree < from->trees + from->tree_count; tree++) {
        for (size_t i = 0; tree->nodes && i < tree->nodes->span; i++)
            tree->nodes[i].frame = new_frames[tree->nodes[i].frame];
        for (size_t i = 0; i < tree->samples.length; i++)
            tree->samples.list[i].stack = (*new_stacks)[tree->samples.list[i].stack];
        tree->snapshot.tree_index += collector->trees_seen;
        TRY(add_tree(collector, tree));
    }
    return NULL;
}

static msprint_error *store_join(struct collector *collector, struct collector *part)
{
    if (!part->profile->tree_count)
        return NULL;
    uint32_t *new_frames = calloc(part->profile->frames.labels.count + 1, sizeof *new_frames);
    uint32_t *new_stacks = NULL;
    msprint_error *error = new_frames
                               ? move_trees(collector, part->profile, new_frames, &new_stacks)
                               : error_no_memory();
    free(new_stacks);
    struct tree_spool *spool = part->profile->spools;
    if (!spool) {
        free(new_frames);
        return error;
    }
    /* Second in the list, since the first is the one that is still being filled. */
    part->profile->spools = NULL;
    spool->frames = new_frames;
    spool->next = collector->profile->spools->next;
    collector->profile->spools->next = spool;
    return error;
}

struct collector_plan store_plan(const struct store_settings *settings)
{
    static const struct tree_sink sink = {store_create, store_destroy, store_begin,
                                          store_nodes,  store_end,     store_join};
    return (struct collector_plan){.sink = &sink,
                                   .settings = settings,
                                   .keeps = STORE_SAMPLES | STORE_NODES,
                                   .may_defer = settings != NULL};
}
