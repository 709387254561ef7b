/*
 * A forward pass marks the stacks that are kept, a backward pass sums what remains, and a last one
 * places the siblings by size. It gives up if two siblings would merge.
 */
#include "analyze/sift.h"

#include "base/number.h"

#include <stdlib.h>

/* What is left of a node. */
struct remnant {
    uint64_t bytes;
    uint32_t span;     /* 0 if nothing is */
    uint32_t position; /* in the new tree; before that, whether its stacks are kept */
};

struct sibling {
    uint64_t bytes;
    uint32_t index;
    bool is_lump;
};

struct sifting {
    const struct frames *frames;
    const msprint_node *root;
    struct remnant *remnants; /* by node */
    uint32_t *last_parents;   /* by frame + 1, and at 0 for any lump: a node's index + 1 */
    struct sibling *siblings;
    size_t sibling_capacity;
};

static bool merges_as_lump(const struct sifting *sifting, const msprint_node *node)
{
    const struct frame *frame = node_frame(node, sifting->frames);
    return frame->places && !frame->is_cut;
}

static bool has_like_children(struct sifting *sifting, const msprint_node *node)
{
    uint32_t stamp = (uint32_t)(node - sifting->root) + 1;
    if (node->span == 1 || node->span == node[1].span + 1)
        return false;
    FOR_EACH_CHILD (child, node) {
        uint32_t *last =
            &sifting->last_parents[merges_as_lump(sifting, child) ? 0 : child->frame + 1];
        if (*last == stamp)
            return true;
        *last = stamp;
    }
    return false;
}

/* False if some siblings would merge. */
static bool weigh(struct sifting *sifting, struct sieve *sieve)
{
    const msprint_node *root = sifting->root;
    struct remnant *remnants = sifting->remnants;
    for (uint32_t at = 0; at < root->span;) {
        const msprint_node *node = root + at;
        uint8_t verdict = at ? sieve->verdicts[node->frame] : 0;
        bool is_kept =
            !sieve->keeps || (verdict & sieve->keeps) || remnants[at - node->ascent].position;
        if (at && !is_kept && node_frame(node, sifting->frames)->is_lump)
            sieve->untested += node->bytes;
        /* What stays with the parent, once all its children are taken out, is its own. */
        if (at && remnants[at - node->ascent].position)
            remnants[at - node->ascent].bytes -= node->bytes;
        if (verdict & sieve->drops) {
            at += node->span;
            continue;
        }
        if (has_like_children(sifting, node))
            return false;
        remnants[at] = (struct remnant){is_kept ? node->bytes : 0,
                                        !at || (is_kept && node->span == 1), is_kept};
        at++;
    }
    for (uint32_t at = root->span; --at;) {
        struct remnant *parent = &remnants[at - root[at].ascent];
        remnants[at].span += remnants[at].bytes && !remnants[at].span;
        parent->bytes += remnants[at].bytes;
        parent->span += remnants[at].span + (remnants[at].span && !parent->span);
    }
    return true;
}

static int compare_siblings(const void *left, const void *right)
{
    const struct sibling *a = left;
    const struct sibling *b = right;
    int order = a->is_lump - b->is_lump;
    order = order ? order : number_compare(b->bytes, a->bytes);
    return order ? order : number_compare(a->index, b->index);
}

static msprint_error *place_children(struct sifting *sifting, const msprint_node *node)
{
    struct remnant *remnants = sifting->remnants;
    size_t count = 0;
    FOR_EACH_CHILD (child, node) {
        uint32_t index = (uint32_t)(child - sifting->root);
        if (!remnants[index].span)
            continue;
        if (!ARRAY_RESERVE(sifting->siblings, sifting->sibling_capacity, count + 1))
            return error_no_memory();
        sifting->siblings[count++] =
            (struct sibling){remnants[index].bytes, index, merges_as_lump(sifting, child)};
    }
    if (count > 1)
        qsort(sifting->siblings, count, sizeof *sifting->siblings, compare_siblings);
    uint32_t next = remnants[node - sifting->root].position + 1;
    for (size_t i = 0; i < count; i++) {
        remnants[sifting->siblings[i].index].position = next;
        next += remnants[sifting->siblings[i].index].span;
    }
    return NULL;
}

static msprint_error *lay_out(struct sifting *sifting, struct tree *sifted)
{
    const msprint_node *root = sifting->root;
    if (!(sifted->nodes = calloc(sifting->remnants->span, sizeof *sifted->nodes)))
        return error_no_memory();
    sifting->remnants->position = 0;
    for (uint32_t at = 0; at < root->span; at += sifting->remnants[at].span ? 1 : root[at].span) {
        const struct remnant *remnant = &sifting->remnants[at];
        if (!remnant->span)
            continue;
        sifted->nodes[remnant->position] = root[at];
        sifted->nodes[remnant->position].bytes = remnant->bytes;
        TRY(place_children(sifting, root + at));
    }
    nodes_link(sifted->nodes, sifting->remnants->span);
    return NULL;
}

msprint_error *sift_tree(struct sieve *sieve, const struct frames *frames, struct tree *tree)
{
    struct sifting sifting = {.frames = frames,
                              .root = tree->nodes,
                              .remnants = calloc(tree->nodes->span, sizeof *sifting.remnants),
                              .last_parents = calloc(frames->count + 1, sizeof(uint32_t))};
    struct tree sifted = {.snapshot = tree->snapshot};
    msprint_error *error = sifting.remnants && sifting.last_parents ? NULL : error_no_memory();
    sieve->untested = 0;
    sieve->is_done = !error && weigh(&sifting, sieve) && !(error = lay_out(&sifting, &sifted));
    tree_deinit(sieve->is_done ? tree : &sifted);
    if (sieve->is_done)
        *tree = sifted;
    free(sifting.remnants);
    free(sifting.last_parents);
    free(sifting.siblings);
    return error;
}
