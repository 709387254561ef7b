/* What each label of a profile says, worked out once for the label and not once for each node. */
#ifndef ANALYZE_CATALOG_H
#define ANALYZE_CATALOG_H

#include "model/frame.h"
#include "model/profile.h"

struct catalog_entry {
    bool is_used; /* below the root of a tree; if not, the rest is not set */
    /* Its file and object, like the name, are followed by a NUL. */
    struct frame frame;
    struct text name;     /* the short name; "???" if there is none; a lump's whole label */
    uint32_t file_number; /* the same for all frames of one file; below strings.count */
    uint32_t host;        /* the label of the frame that it was inlined into; else its own */
};

struct catalog {
    struct catalog_entry *entries; /* by label */
    size_t count;
    struct intern strings;
};

/* The profile must outlive the catalog. On failure there is nothing to deinit. */
msprint_error *catalog_init(struct catalog *catalog, const msprint_profile *profile);
void catalog_deinit(struct catalog *catalog);

#endif
