/* Who is charged for each stack of a tree. */
#ifndef ANALYZE_OWNERS_H
#define ANALYZE_OWNERS_H

#include "analyze/pattern.h"
#include "analyze/symbols.h"

struct owner_rules {
    struct naming naming;
    struct pattern *own; /* if not NULL, says which frames are the user's */
    bool innermost;      /* pass over nothing but runtime code */
};

/* The owners of one selection. An owner's number is its symbol's, and holds in every tree. */
struct owners {
    struct owner_rules rules;
    struct symbols symbols;
    uint8_t *own_matches; /* by frame: 0 until it is tested, and then 1 + whether it matches */
    size_t match_capacity;
    struct intern vias;
    struct owner_step *steps;
    size_t step_capacity;
};

/* The frames and the pattern must outlive the owners. */
void owners_init(struct owners *owners, const struct frames *frames,
                 const struct owner_rules *rules);
/* Accepts one that is all zero. */
void owners_deinit(struct owners *owners);

/* Some of the stacks that pass through a node, which all have one owner. */
struct claim {
    const msprint_node *end;
    bool is_subtree; /* they are all that pass through it; otherwise, the one that ends at it */
    uint64_t bytes;
    /* The end, or a node inward of it. NULL if a lump, or the tree's end, comes before any. */
    const msprint_node *owner;
    uint32_t number;   /* the owner's */
    bool has_cut_name; /* some frame so far is_cut_at_hash, so the owner is in doubt */
};

typedef msprint_error *claim_visitor(void *context, const struct claim *claim);

/* Visits, in pre-order, claims whose bytes are not 0 and sum to the root's. */
msprint_error *owners_visit(struct owners *owners, const msprint_node *root, claim_visitor *visit,
                            void *context);

/*
 * The claim's owner with its line, and what was passed over on the way to it: a few names, from the
 * owner inward, joined by line feeds. The texts live as long as the owners. Via may be NULL.
 */
msprint_error *owners_describe(struct owners *owners, const struct claim *claim,
                               struct symbol *owner, struct text *via);
/* Whether a frame of a tree that was visited is no runtime's, or else matches --own. */
bool owners_is_users(const struct owners *owners, const msprint_node *node);
/* A frame below the root by itself, whatever the grain. */
struct symbol owners_frame(const struct owners *owners, const msprint_node *node);
/* The largest child that is not a lump, or NULL. */
const msprint_node *owners_heaviest_caller(const struct owners *owners, const msprint_node *node);
/* Tests a tree's frames against --own. owners_visit does this itself. */
msprint_error *owners_prepare(struct owners *owners, const msprint_node *root);

#endif
