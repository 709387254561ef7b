/* Each owner's bytes in each tree of a selection. */
#ifndef ANALYZE_OWNER_SERIES_H
#define ANALYZE_OWNER_SERIES_H

#include "analyze/ranking.h"

struct sighting {
    uint64_t bytes;
    uint32_t tree; /* an index in the selection's detailed snapshots */
    uint32_t owner;
};

/* Must not move once initialized. */
struct owner_series {
    struct selection *selection;
    struct owners owners;
    struct symbol *symbols; /* by owner; each with its line in the last tree that shows it */
    size_t owner_count;
    struct sighting *sightings; /* by owner, then by tree */
    size_t *starts;             /* an owner's sightings run from its start to the next owner's */
    struct tree_totals {
        uint64_t bytes;
        uint64_t unattributed;
        uint32_t nodes;
    } * trees;

    size_t symbol_capacity;
    size_t sighting_count;
    size_t sighting_capacity;
};

/* Reads every tree. Deinit the series even after a failure. */
msprint_error *owner_series_init(struct owner_series *series, struct selection *selection,
                                 const struct owner_rules *rules);
/* Accepts one that is all zero. */
void owner_series_deinit(struct owner_series *series);

/* False, with 0 bytes, if the tree does not show the owner but has a lump that may hide it. */
bool owner_series_bytes(const struct owner_series *series, uint32_t owner, size_t tree,
                        uint64_t *bytes);

#endif
