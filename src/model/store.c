#include "model/store.h"

#include <stdlib.h>

bool choice_prefers(struct tree_choice choice, const struct snapshot *later,
                    const struct snapshot *best)
{
    if (choice.kind == CHOICE_NUMBER)
        return !best && later->number == choice.number;
    if (later->is_tally)
        return false;
    if (!best || choice.kind == CHOICE_LAST)
        return true;
    return choice.kind == CHOICE_PEAK ? snapshot_outranks(later, best) : later->heap > best->heap;
}

const struct tree *choice_find(struct tree_choice choice, const msprint_profile *profile)
{
    const struct tree *best = NULL;
    for (size_t i = 0; i < profile->tree_count; i++)
        if (choice_prefers(choice, &profile->trees[i].snapshot, best ? &best->snapshot : NULL))
            best = &profile->trees[i];
    return best;
}

/* The tree in the making. */
struct store {
    msprint_node *nodes;
    size_t count;
    size_t capacity;
};

static msprint_error *store_create(struct collector *collector)
{
    collector->state = calloc(1, sizeof(struct store));
    return collector->state ? NULL : error_no_memory();
}

static void store_destroy(void *state)
{
    struct store *store = state;
    free(store->nodes);
    free(store);
}

static bool store_begin(struct collector *collector)
{
    const struct store_settings *settings = collector->plan.settings;
    ((struct store *)collector->state)->count = 0;
    if (collector->defers_trees)
        collector->floor = UINT64_MAX;
    for (size_t i = 0; settings && i < settings->choice_count; i++) {
        const struct tree *best = choice_find(settings->choices[i], collector->profile);
        if (choice_prefers(settings->choices[i], &collector->current,
                           best ? &best->snapshot : NULL))
            return true;
    }
    return !settings;
}

static msprint_error *store_nodes(struct collector *collector, const struct node_record *records,
                                  size_t count)
{
    struct store *store = collector->state;
    if (collector->defers_trees)
        return NULL;
    if (count > UINT32_MAX - store->count)
        return error_create(ERROR_REFUSED, "more nodes in one tree than the limit of 2^32 - 1");
    if (!ARRAY_RESERVE(store->nodes, store->capacity, store->count + count))
        return error_no_memory();
    for (const struct node_record *record = records; record < records + count; record++) {
        msprint_node *node = &store->nodes[store->count++];
        node->bytes = record->bytes;
        node->depth = record->depth;
        node->flags = record->flags;
        TRY(intern_add(&collector->profile->labels, record_label(record), &node->label));
    }
    return NULL;
}

static bool is_chosen(const struct store_settings *settings, const msprint_profile *profile,
                      const struct tree *tree)
{
    for (size_t i = 0; i < settings->choice_count; i++)
        if (choice_find(settings->choices[i], profile) == tree)
            return true;
    return false;
}

/* Takes over the tree's nodes if it succeeds, and lets go of the trees that it outdoes. */
static msprint_error *add_tree(struct collector *collector, struct tree tree)
{
    const struct store_settings *settings = collector->plan.settings;
    msprint_profile *profile = collector->profile;
    if (!ARRAY_RESERVE(profile->trees, profile->tree_capacity, profile->tree_count + 1))
        return error_no_memory();
    profile->trees[profile->tree_count++] = tree;
    for (size_t i = profile->tree_count; settings && i--;) {
        if (is_chosen(settings, profile, &profile->trees[i]))
            continue;
        free(profile->trees[i].nodes);
        profile->tree_count--;
        memmove(&profile->trees[i], &profile->trees[i + 1],
                (profile->tree_count - i) * sizeof *profile->trees);
    }
    return NULL;
}

static msprint_error *store_end(struct collector *collector)
{
    struct store *store = collector->state;
    if (collector->defers_trees)
        return add_tree(collector, (struct tree){.snapshot = collector->current,
                                                 .position = collector->tree_position});
    bool has_excess = nodes_link(store->nodes, store->count);
    msprint_node *fitted = realloc(store->nodes, store->count * sizeof *fitted);
    if (!fitted)
        return error_no_memory();
    *store = (struct store){0};
    msprint_error *error =
        add_tree(collector, (struct tree){collector->current, fitted, has_excess, 0});
    if (error)
        free(fitted);
    return error;
}

static msprint_error *move_trees(struct collector *collector, msprint_profile *from,
                                 uint32_t *new_labels)
{
    for (size_t i = 0; i < from->labels.count; i++)
        TRY(intern_add(&collector->profile->labels, from->labels.strings[i], &new_labels[i]));
    for (struct tree *tree = from->trees; tree < from->trees + from->tree_count; tree++) {
        for (size_t i = 0; tree->nodes && i < tree->nodes->span; i++)
            tree->nodes[i].label = new_labels[tree->nodes[i].label];
        tree->snapshot.tree_index += collector->trees_seen;
        TRY(add_tree(collector, *tree));
        tree->nodes = NULL;
    }
    return NULL;
}

static msprint_error *store_join(struct collector *collector, struct collector *part)
{
    if (!part->profile->tree_count)
        return NULL;
    uint32_t *new_labels = calloc(part->profile->labels.count + 1, sizeof *new_labels);
    msprint_error *error =
        new_labels ? move_trees(collector, part->profile, new_labels) : error_no_memory();
    free(new_labels);
    return error;
}

struct collector_plan store_plan(const struct store_settings *settings)
{
    static const struct tree_sink sink = {store_create, store_destroy, store_begin,
                                          store_nodes,  store_end,     store_join};
    return (struct collector_plan){
        .sink = &sink, .settings = settings, .may_defer = settings != NULL};
}
