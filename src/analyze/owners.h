/*
 * Who is charged for the bytes of a tree. A stack's owner is its first frame, from the allocator
 * outward, that is the user's; analyze/runtime.h says which those are.
 */
#ifndef ANALYZE_OWNERS_H
#define ANALYZE_OWNERS_H

#include "analyze/pattern.h"

enum grain { BY_FUNCTION, BY_LINE, BY_FILE, BY_OBJECT };

struct owner_rules {
    enum grain grain;
    bool full_names;
    struct pattern *own; /* if not NULL, says which frames are the user's */
};

/* The texts are empty where the profile does not say, and live as long as the struct owners. */
struct owner {
    struct text name;
    struct text file;
    struct text object;
    uint64_t line; /* 0 if unknown */
};

/* The owners of one profile, numbered from 0 across all of its trees as they are met. */
struct owners;

/* The profile's trees must be settled (analyze/view.h), and it must outlive the owners. */
msprint_error *owners_create(const msprint_profile *profile, const struct owner_rules *rules,
                             struct owners **owners);
/* Accepts NULL. */
void owners_destroy(struct owners *owners);

/* How many owners have been met so far. */
size_t owners_count(const struct owners *owners);
bool owners_is_users(const struct owners *owners, const msprint_node *node);
/* A frame below the root by itself, whatever the grain. */
struct owner owners_frame(const struct owners *owners, const msprint_node *node);
/* The largest child that is not a lump, or NULL. */
const msprint_node *owners_heaviest_caller(const struct owners *owners, const msprint_node *node);

struct share {
    struct owner owner; /* its line is that of the site */
    uint32_t number;
    uint64_t bytes;
    const msprint_node *site; /* the owner's node with the most bytes */
};

struct attribution {
    struct share *shares; /* none of 0 bytes; largest first, then by name; the caller frees it */
    size_t count;
    uint64_t total;        /* the root's bytes */
    uint64_t unattributed; /* a lump, or the end of the tree, cut the stack before any frame */
};

/* The shares and the unattributed bytes sum to the total. On failure there is nothing to free. */
msprint_error *owners_attribute(struct owners *owners, const struct tree *tree,
                                struct attribution *attribution);
/* The same, with the shares in no order. */
msprint_error *owners_tally(struct owners *owners, const struct tree *tree,
                            struct attribution *attribution);
/* A share for every frame, of the bytes that pass through it, once a stack however it recurses. */
msprint_error *owners_accumulate(struct owners *owners, const struct tree *tree,
                                 struct attribution *attribution);

/* By name, file, object and line: an order that does not depend on how the file was read. */
int owner_compare(const struct owner *a, const struct owner *b);
/* Appends "file:line", the file alone, or the object's base name. */
void owner_location(const struct owner *owner, struct buffer *out);

#endif
