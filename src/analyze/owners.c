/*
 * A stack's owner is its first frame, from the allocator outward, that is the user's. A stack with
 * none goes to its innermost named frame, unless a lump cut it short. The tree is walked in
 * pre-order, and once a node settles the owner, its whole subtree is claimed and skipped.
 */
#include "analyze/owners.h"

#include <stdlib.h>

void owners_init(struct owners *owners, const struct frames *frames,
                 const struct owner_rules *rules)
{
    *owners =
        (struct owners){.rules = *rules, .symbols = {.frames = frames, .naming = rules->naming}};
}

void owners_deinit(struct owners *owners)
{
    symbols_deinit(&owners->symbols);
    free(owners->own_matches);
}

static const struct frame *frame_of(const struct owners *owners, const msprint_node *node)
{
    return node_frame(node, owners->symbols.frames);
}

msprint_error *owners_prepare(struct owners *owners, const msprint_node *root)
{
    const struct frames *frames = owners->symbols.frames;
    if (!owners->rules.own)
        return NULL;
    if (!ARRAY_RESERVE_ZEROED(owners->own_matches, owners->match_capacity, frames->count))
        return error_no_memory();
    for (const msprint_node *node = root + 1; node < root + root->span; node++)
        if (!owners->own_matches[node->frame])
            owners->own_matches[node->frame] =
                1 + patterns_match(owners->rules.own, frames, node->frame);
    return NULL;
}

bool owners_is_users(const struct owners *owners, const msprint_node *node)
{
    return owners->rules.own ? owners->own_matches[node->frame] > 1
                             : frame_of(owners, node)->code == CODE_OWN;
}

static msprint_error *walk(struct owners *owners, const msprint_node *root,
                           const msprint_node **fallbacks, claim_visitor *visit, void *context)
{
    for (const msprint_node *node = root; node < root + root->span;) {
        struct claim claim = {.end = node,
                              .owner = node->depth ? fallbacks[node->depth - 1] : NULL};
        const struct frame *frame = frame_of(owners, node);
        claim.is_subtree = node->depth && (frame->is_lump || owners_is_users(owners, node));
        if (claim.is_subtree)
            claim.owner = frame->is_lump ? NULL : node;
        else if (node->depth && (!claim.owner || (frame->function.length &&
                                                  !frame_of(owners, claim.owner)->function.length)))
            claim.owner = node;
        fallbacks[node->depth] = claim.owner;
        claim.bytes = claim.is_subtree ? node->bytes : node_own_bytes(node);
        if (claim.bytes && claim.owner)
            TRY(symbols_find(&owners->symbols, claim.owner, &claim.number));
        if (claim.bytes)
            TRY(visit(context, &claim));
        node += claim.is_subtree ? node->span : 1;
    }
    return NULL;
}

msprint_error *owners_visit(struct owners *owners, const msprint_node *root, claim_visitor *visit,
                            void *context)
{
    TRY(owners_prepare(owners, root));
    const msprint_node **fallbacks = malloc((LIMIT_DEPTH + 1) * sizeof *fallbacks);
    msprint_error *error =
        fallbacks ? walk(owners, root, fallbacks, visit, context) : error_no_memory();
    free((void *)fallbacks);
    return error;
}

struct symbol owners_frame(const struct owners *owners, const msprint_node *node)
{
    return symbol_of_frame(frame_of(owners, node), owners->rules.naming.full_names);
}

const msprint_node *owners_heaviest_caller(const struct owners *owners, const msprint_node *node)
{
    const msprint_node *heaviest = NULL;
    FOR_EACH_CHILD (child, node)
        if (!frame_of(owners, child)->is_lump && (!heaviest || child->bytes > heaviest->bytes))
            heaviest = child;
    return heaviest;
}
