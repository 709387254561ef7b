/*
 * Every stack through a chain, a line of nodes that only pass their bytes on, runs through all of
 * it, so chains stay or go whole. A forward pass finds them and marks those that are kept, a
 * backward pass sums what remains, and a last one places the siblings by size. It gives up if two
 * siblings would merge.
 */
#include "analyze/sift.h"

#include "model/merge.h"

#include <stdlib.h>

/* The root is a chain by itself, and the first. */
struct chain {
    const msprint_node *first;
    uint64_t bytes; /* that are left of it */
    uint32_t length;
    uint32_t parent;
    uint32_t first_child; /* of those that are left; 0 if none is */
    uint32_t next_sibling;
    uint32_t span;     /* in the new tree; 0 if nothing is left */
    uint32_t position; /* there */
    bool is_kept;      /* every stack through it has what the sieve keeps */
};

struct sifting {
    const struct frames *frames;
    const msprint_node *root;
    struct chain *chains;
    size_t count;
    size_t capacity;
    uint32_t *last_parents; /* by frame + 1, and at 0 for any lump: a node's index + 1 */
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

/* Gives the chain its length and its verdict. False if the sieve drops it. */
static bool follow_chain(const struct sifting *sifting, struct sieve *sieve, struct chain *chain)
{
    bool is_kept = chain->is_kept;
    const msprint_node *node = chain->first;
    for (;; node++) {
        uint8_t verdict = sieve->verdicts[node->frame];
        is_kept = is_kept || (verdict & sieve->keeps);
        if (!is_kept && node_frame(node, sifting->frames)->is_lump)
            sieve->untested += node->bytes;
        if (verdict & sieve->drops)
            return false;
        if (!node_passes_on(node))
            break;
    }
    chain->is_kept = is_kept;
    chain->length = (uint32_t)(node - chain->first) + 1;
    chain->bytes = is_kept ? node->bytes : 0;
    chain->span = is_kept && node->span == 1 ? chain->length : 0;
    return true;
}

/* The sieve is done unless some siblings would merge. */
static msprint_error *find_chains(struct sifting *sifting, struct sieve *sieve)
{
    const msprint_node *root = sifting->root;
    if (has_like_children(sifting, root))
        return NULL;
    if (!ARRAY_RESERVE(sifting->chains, sifting->capacity, 1))
        return error_no_memory();
    sifting->chains[sifting->count++] = (struct chain){.first = root,
                                                       .bytes = sieve->keeps ? 0 : root->bytes,
                                                       .length = 1,
                                                       .span = 1,
                                                       .is_kept = !sieve->keeps};
    uint32_t parent = 0;
    for (const msprint_node *node = root + 1; node < root + root->span;) {
        if (!ARRAY_RESERVE(sifting->chains, sifting->capacity, sifting->count + 1))
            return error_no_memory();
        struct chain *chains = sifting->chains;
        while (parent && chains[parent].first->depth >= node->depth)
            parent = chains[parent].parent;
        struct chain chain = {.first = node, .parent = parent, .is_kept = chains[parent].is_kept};
        /* What stays with the parent, once all its children are taken out, is its own. */
        if (chain.is_kept)
            chains[parent].bytes -= node->bytes;
        if (!follow_chain(sifting, sieve, &chain)) {
            node += node->span;
            continue;
        }
        node += chain.length;
        if (has_like_children(sifting, node - 1))
            return NULL;
        parent = (uint32_t)sifting->count++;
        chains[parent] = chain;
    }
    sieve->is_done = true;
    return NULL;
}

static void sum_what_is_left(struct sifting *sifting)
{
    for (uint32_t number = (uint32_t)sifting->count; --number;) {
        struct chain *chain = &sifting->chains[number];
        struct chain *parent = &sifting->chains[chain->parent];
        if (!chain->span && !chain->bytes)
            continue;
        chain->span = chain->span ? chain->span : chain->length;
        parent->bytes += chain->bytes;
        parent->span = (parent->span ? parent->span : parent->length) + chain->span;
        chain->next_sibling = parent->first_child;
        parent->first_child = number;
    }
}

static msprint_error *place_children(struct sifting *sifting, const struct chain *parent)
{
    struct chain *chains = sifting->chains;
    size_t count = 0;
    for (uint32_t child = parent->first_child; child; child = chains[child].next_sibling) {
        if (!ARRAY_RESERVE(sifting->siblings, sifting->sibling_capacity, count + 1))
            return error_no_memory();
        sifting->siblings[count++] =
            (struct sibling){.bytes = chains[child].bytes,
                             .number = child,
                             .is_lump = merges_as_lump(sifting, chains[child].first)};
    }
    siblings_sort(sifting->siblings, count);
    uint32_t next = parent->position + parent->length;
    for (size_t i = 0; i < count; i++) {
        chains[sifting->siblings[i].number].position = next;
        next += chains[sifting->siblings[i].number].span;
    }
    return NULL;
}

static msprint_error *lay_out(struct sifting *sifting, struct tree *sifted)
{
    sum_what_is_left(sifting);
    const struct chain *chains = sifting->chains;
    if (!(sifted->nodes = malloc(chains->span * sizeof *sifted->nodes)))
        return error_no_memory();
    for (const struct chain *chain = chains; chain < chains + sifting->count; chain++) {
        msprint_node *placed = sifted->nodes + chain->position;
        for (uint32_t i = 0; chain->span && i < chain->length; i++) {
            placed[i] = chain->first[i];
            placed[i].bytes = chain->bytes;
        }
        TRY(place_children(sifting, chain));
    }
    nodes_link(sifted->nodes, chains->span);
    return NULL;
}

msprint_error *sift_tree(struct sieve *sieve, const struct frames *frames, struct tree *tree)
{
    struct sifting sifting = {.frames = frames,
                              .root = tree->nodes,
                              .last_parents = calloc(frames->count + 1, sizeof(uint32_t))};
    struct tree sifted = {.snapshot = tree->snapshot};
    sieve->untested = 0;
    sieve->is_done = false;
    msprint_error *error = sifting.last_parents ? find_chains(&sifting, sieve) : error_no_memory();
    sieve->is_done = sieve->is_done && !(error = lay_out(&sifting, &sifted));
    tree_deinit(sieve->is_done ? tree : &sifted);
    if (sieve->is_done)
        *tree = sifted;
    free(sifting.chains);
    free(sifting.last_parents);
    free(sifting.siblings);
    return error;
}
