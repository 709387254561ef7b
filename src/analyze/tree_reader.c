#include "analyze/tree_reader.h"

#include "model/merge.h"

#include <stdlib.h>

enum { IS_TESTED = 0x80 };

/* What holds for the stack from the root to a node. */
struct filter_step {
    uint32_t stack; /* in the merged tree */
    struct filter_walk walk;
    bool is_focused;
};

struct tree_reader tree_reader_create(struct selection *selection, double threshold)
{
    return (struct tree_reader){.selection = selection,
                                .threshold = threshold,
                                .frames = frames_overlay(&selection->profile->frames)};
}

void tree_reader_deinit(struct tree_reader *reader)
{
    tree_deinit(&reader->tree);
    frames_deinit(&reader->frames);
    free(reader->matches);
    free(reader->steps);
}

/* Takes the excess from the last children. */
static void clamp_children(struct tree *tree)
{
    for (msprint_node *node = tree->nodes; node < tree->nodes + tree->nodes->span; node++) {
        uint64_t left = node->bytes;
        for (msprint_node *child = node + 1; child < node + node->span; child += child->span) {
            child->bytes = number_min(child->bytes, left);
            left -= child->bytes;
        }
    }
}

/* Makes the tree anew, for a count that it has only as samples. */
static msprint_error *recount(struct tree_reader *reader, const struct samples *samples)
{
    const struct stacks *stacks = &reader->selection->profile->stacks;
    uint32_t *merged = calloc(stacks_count(stacks), sizeof *merged);
    struct merge merge;
    msprint_error *error = merge_init(&merge, NULL, reader->tree.nodes->frame);
    error = error || merged ? error : error_no_memory();
    for (size_t stack = 1; !error && stack < stacks_count(stacks); stack++) {
        struct stack_link link = stacks->links[stack];
        merged[stack] = merged[link.callee];
        error = merge_descend(&merge, &merged[stack], &(msprint_node){.frame = link.frame});
    }
    for (size_t i = 0; !error && i < samples->length; i++) {
        const struct sample *sample = &samples->list[i];
        merge_charge(&merge, merged[sample->stack],
                     sample->count == reader->selection->options.count ? sample->amount : 0);
    }
    error = error ? error : merge_finish(&merge, &reader->tree);
    merge_deinit(&merge);
    free(merged);
    return error;
}

/* Even frames that one pattern drops meet the others, so that none seems to match nothing. */
static msprint_error *test_frames(struct tree_reader *reader)
{
    struct selection *selection = reader->selection;
    const msprint_node *root = reader->tree.nodes;
    for (const msprint_node *node = root + 1; node < root + root->span; node++) {
        uint8_t *matches = &reader->matches[node->frame];
        if (*matches)
            continue;
        const struct frame *frame = node_frame(node, &reader->frames);
        TRY(filter_test(&selection->options.filter, &selection->filter_notes, frame, frame->name,
                        matches));
        *matches |= IS_TESTED;
    }
    return NULL;
}

static msprint_error *keep_stacks(struct tree_reader *reader, struct merge *merge)
{
    const struct filter *filter = &reader->selection->options.filter;
    struct filter_notes *notes = &reader->selection->filter_notes;
    const msprint_node *root = reader->tree.nodes;
    uint64_t untested = 0;
    reader->steps[0] = (struct filter_step){.is_focused = !filter->focus};
    merge_charge(merge, STACK_EMPTY, filter->focus ? 0 : node_own_bytes(root));
    for (const msprint_node *node = root + 1; node < root + root->span;) {
        const struct frame *frame = node_frame(node, &reader->frames);
        uint8_t matches = reader->matches[node->frame];
        struct filter_step step = reader->steps[node->depth - 1];
        step.is_focused = step.is_focused || (matches & MATCHES_FOCUS);
        if (!step.is_focused && frame->is_lump)
            untested += node->bytes;
        if ((matches & MATCHES_IGNORE) || (node->span == 1 && !step.is_focused)) {
            node += node->span;
            continue;
        }
        if (matches & MATCHES_ALLOCATOR) {
            filter_note_cut(notes, &step.walk, frame->name, node->bytes);
            step.stack = STACK_EMPTY;
        } else {
            TRY(merge_descend(merge, &step.stack, node));
        }
        if (filter->allocators && frame->code >= CODE_LIBRARY)
            TRY(filter_note_function(notes, &step.walk, frame, frame->name, matches));
        uint64_t own = node_own_bytes(node);
        if (step.is_focused && (own || node->span == 1))
            merge_charge(merge, step.stack, own);
        reader->steps[node++->depth] = step;
    }
    notes->most_untested = number_max(notes->most_untested, untested);
    return NULL;
}

/* No node's children may sum to more than it has. */
static msprint_error *filter_tree(struct tree_reader *reader)
{
    if (!reader->matches)
        reader->matches = calloc(reader->frames.first, sizeof *reader->matches);
    if (!reader->steps)
        reader->steps = malloc((LIMIT_DEPTH + 1) * sizeof *reader->steps);
    if (!reader->matches || !reader->steps)
        return error_no_memory();
    TRY(test_frames(reader));
    struct merge merge;
    msprint_error *error = merge_init(&merge, &reader->frames, reader->tree.nodes->frame);
    error = error ? error : keep_stacks(reader, &merge);
    error = error ? error : merge_finish(&merge, &reader->tree);
    merge_deinit(&merge);
    return error;
}

/* A node that stays, and what its children have lost so far. */
struct level {
    uint64_t bytes;
    uint64_t places;
    bool has_loss;
};

struct pruner {
    struct frames *frames;
    double threshold;
    uint64_t total;
    size_t open;
    msprint_node *end; /* of the nodes that stay; never past the one being read */
    struct buffer reason;
    struct level levels[LIMIT_DEPTH + 1]; /* by depth */
};

static bool is_small(const struct pruner *pruner, const msprint_node *node)
{
    return !pruner->total || (double)node->bytes * 100 / (double)pruner->total < pruner->threshold;
}

/* 0 unless the node is a lump. */
static uint64_t places_of(const struct pruner *pruner, const msprint_node *node)
{
    return node->span == 1 ? node_frame(node, pruner->frames)->places : 0;
}

static bool loses_a_frame(const struct pruner *pruner, const msprint_node *node)
{
    FOR_EACH_CHILD (child, node)
        if (is_small(pruner, child) && !places_of(pruner, child))
            return true;
    return false;
}

static msprint_error *add_lump(struct pruner *pruner, const struct level *level, size_t depth)
{
    msprint_node *lump = pruner->end++;
    *lump =
        (msprint_node){.bytes = number_min(level->bytes, pruner->total), .depth = (uint16_t)depth};
    return frames_add_lump(pruner->frames, level->places, false, buffer_text(&pruner->reason),
                           &lump->frame);
}

static msprint_error *close_levels(struct pruner *pruner, size_t depth)
{
    for (; pruner->open > depth; pruner->open--)
        if (pruner->levels[pruner->open - 1].has_loss)
            TRY(add_lump(pruner, &pruner->levels[pruner->open - 1], pruner->open));
    return NULL;
}

/* In place: a lump takes the room of a node that went. */
static msprint_error *prune(struct pruner *pruner, struct tree *tree)
{
    const msprint_node *stop = tree->nodes + tree->nodes->span;
    pruner->total = snapshot_total(&tree->snapshot);
    pruner->end = tree->nodes;
    for (const msprint_node *node = tree->nodes; node < stop;) {
        TRY(close_levels(pruner, node->depth));
        struct level *parent = node->depth ? &pruner->levels[node->depth - 1] : NULL;
        uint64_t places = parent && parent->has_loss ? places_of(pruner, node) : 0;
        if (parent && parent->has_loss && (places || is_small(pruner, node))) {
            parent->bytes = number_add_saturating(parent->bytes, node->bytes);
            parent->places = number_add_saturating(parent->places, places ? places : 1);
            node += node->span;
        } else {
            pruner->levels[pruner->open++] =
                (struct level){.has_loss = loses_a_frame(pruner, node)};
            *pruner->end++ = *node++;
        }
    }
    TRY(close_levels(pruner, 0));
    nodes_link(tree->nodes, (size_t)(pruner->end - tree->nodes));
    return NULL;
}

static msprint_error *prune_tree(double threshold, struct frames *frames, struct tree *tree)
{
    TRY(tree_make_writable(tree));
    struct pruner *pruner = calloc(1, sizeof *pruner);
    if (!pruner)
        return error_no_memory();
    pruner->frames = frames;
    pruner->threshold = threshold;
    buffer_format(&pruner->reason, " below massif's threshold (%s%%)",
                  number_fixed(threshold, threshold < 0.01 ? 3 : 2).string);
    msprint_error *error = pruner->reason.failed ? error_no_memory() : prune(pruner, tree);
    buffer_deinit(&pruner->reason);
    free(pruner);
    return error;
}

msprint_error *tree_reader_read(struct tree_reader *reader, const struct snapshot *snapshot)
{
    struct selection *selection = reader->selection;
    enum count count = selection->options.count;
    const struct stored_tree *tally = profile_tally(selection->profile, count);
    const struct stored_tree *stored = tally ? tally : profile_tree(selection->profile, snapshot);
    bool is_recounted = count != COUNT_BYTES && !tally;
    bool is_filtered = filter_is_active(&selection->options.filter);
    struct tree *tree = &reader->tree;
    tree_deinit(tree);
    *tree = (struct tree){*snapshot, stored->nodes, stored->has_excess, true};
    if (stored->spooled.spool)
        TRY(tree_spool_read(&stored->spooled, tree));
    if (is_recounted) {
        TRY(recount(reader, &stored->samples));
    } else if (tree->has_excess && is_filtered) {
        TRY(tree_make_writable(tree));
        clamp_children(tree);
        if (!selection->first_with_excess)
            selection->first_with_excess = &stored->snapshot;
    }
    if (is_filtered)
        TRY(filter_tree(reader));
    return reader->threshold > 0 ? prune_tree(reader->threshold, &reader->frames, tree) : NULL;
}
