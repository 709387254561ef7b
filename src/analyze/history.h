/* Each owner's bytes in each tree of a profile, in memory that is linear in the profile's. */
#ifndef ANALYZE_HISTORY_H
#define ANALYZE_HISTORY_H

#include "analyze/owners.h"

struct sighting {
    uint64_t bytes;
    uint32_t tree; /* an index in the profile's trees */
    uint32_t owner;
};

struct history {
    const msprint_profile *profile;
    struct owner *owners; /* by number; each with its line in the last tree that shows it */
    size_t owner_count;
    struct sighting *sightings; /* by owner, then by tree */
    size_t *starts;             /* an owner's sightings run from its start to the next owner's */
    uint64_t *unattributed;     /* by tree */
};

/* The owners must be the profile's, and outlive the history. Deinit it even after a failure. */
msprint_error *history_init(struct history *history, const msprint_profile *profile,
                            struct owners *owners);
void history_deinit(struct history *history);

/* False, with 0 bytes, if the tree does not show the owner but has a lump that may hide it. */
bool history_bytes(const struct history *history, uint32_t owner, size_t tree, uint64_t *bytes);

#endif
