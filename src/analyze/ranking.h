/* The owners of one tree, by their bytes: what `top` shows, and one side of a comparison. */
#ifndef ANALYZE_RANKING_H
#define ANALYZE_RANKING_H

#include "analyze/owners.h"
#include "analyze/selection.h"

struct share {
    struct symbol owner; /* its line is that of the site */
    struct text via;     /* what was passed over on the way to the site: see owners_describe */
    uint32_t number;
    uint64_t bytes;               /* or whatever the selection counts */
    uint64_t counts[COUNT_KINDS]; /* in a ranking: those that it knows */
    const msprint_node *site;     /* the owner's node with the most bytes */
    uint64_t site_bytes;
};

/* Start from {0}. It can be filled again, for another tree with the same owners. */
struct attribution {
    struct share *shares; /* none of 0 bytes */
    size_t count;
    uint64_t total;        /* the root's bytes */
    uint64_t unattributed; /* a lump, or the end of the tree, cut the stack before any frame */
    uint64_t cut_off;      /* of those, what was lost from a text that was cut short */
    /* What may be any owner's: the unattributed, and lumps under a wrapper or a library. */
    uint64_t concealed;

    size_t count_with_empty; /* in a ranking, those follow that have only some other count */
    size_t capacity;
    uint32_t *positions; /* by owner: the index of its share + 1 */
    size_t position_capacity;
};

/* The shares, in no order, and the unattributed bytes sum to the total. */
msprint_error *attribution_to_owners(struct attribution *attribution, struct owners *owners,
                                     const msprint_node *root);
/* Likewise, and each claim also goes to the visitor. */
msprint_error *attribution_to_owners_and(struct attribution *attribution, struct owners *owners,
                                         const msprint_node *root, claim_visitor *visit,
                                         void *context);
/* A share for every frame, of the bytes that pass through it, once a stack however it recurses. */
msprint_error *attribution_to_frames(struct attribution *attribution, struct owners *owners,
                                     const msprint_node *root);
/* Largest first, then by name. */
void attribution_sort(struct attribution *attribution);
void attribution_deinit(struct attribution *attribution);

/* Must not move once initialized. */
struct ranking {
    struct selection *selection;
    struct tree tree;
    struct owners owners;
    struct attribution attribution; /* sorted */
    bool knows[COUNT_KINDS];
    uint64_t totals[COUNT_KINDS];
    uint64_t unattributed[COUNT_KINDS];
};

/* Deinit it even after a failure. */
msprint_error *ranking_init(struct ranking *ranking, struct selection *selection,
                            struct tree_choice choice, const struct owner_rules *rules,
                            bool cumulative);
/* Accepts one that is all zero. */
void ranking_deinit(struct ranking *ranking);
/* Whether owners with no name hold most of what has an owner. */
bool ranking_is_mostly_nameless(const struct ranking *ranking);

#endif
