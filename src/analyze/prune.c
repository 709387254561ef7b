#include "analyze/prune.h"

#include "base/number.h"

#include <stdlib.h>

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

msprint_error *prune_tree(double threshold, struct frames *frames, struct tree *tree)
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
