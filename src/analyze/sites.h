/*
 * The distinct places in a profile's stacks, named for showing. They are numbered as the trees
 * first meet them, so unlike a label's, a site's number does not depend on how the file was read.
 */
#ifndef ANALYZE_SITES_H
#define ANALYZE_SITES_H

#include "model/profile.h"

/* For the bytes of a root that no frame accounts for. */
#define SITE_UNATTRIBUTED "(unattributed)"

/* The texts are printable UTF-8. */
struct site {
    struct text name;  /* never empty; every lump has the same */
    struct text place; /* the file, else the object, else empty */
    uint64_t line;
    uint64_t address; /* only of a frame that has no name, since nothing else tells those apart */
    uint32_t name_number;     /* in the texts */
    uint32_t function;        /* the site of this name and place without line or address */
    const msprint_node *node; /* the first that is here */
    bool is_object;           /* the place is one */
    bool is_lump;
};

struct sites {
    struct site *list;
    size_t count;
    size_t capacity;
    uint32_t *by_label; /* a site's number + 1 */
    struct intern texts;
    struct intern keys;
};

/* Covers these trees of the profile, which must outlive it. Deinit it even after a failure. */
msprint_error *sites_init(struct sites *sites, const msprint_profile *profile,
                          const struct tree *trees, size_t tree_count, bool full_names);
void sites_deinit(struct sites *sites);

/* Not for a root. */
static inline uint32_t sites_number(const struct sites *sites, const msprint_node *node)
{
    return sites->by_label[node->label] - 1;
}

#endif
