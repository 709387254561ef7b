/* The bytes of each owner, and of each of its call paths, in each tree of a selection. */
#ifndef ANALYZE_OWNER_SERIES_H
#define ANALYZE_OWNER_SERIES_H

#include "analyze/ranking.h"
#include "model/paths.h"

/*
 * Trees are indexes in the selection's detailed snapshots. A path's sighting goes on while its
 * bytes stay the same; an owner's is of one tree.
 */
struct sighting {
    uint64_t bytes;
    uint32_t tree;
    uint32_t last_tree;
    uint32_t subject; /* the owner or the path */
};

/* By subject, then by tree. A subject's sightings run from its start to the next one's. */
struct sightings {
    struct sighting *list;
    size_t count;
    size_t capacity;
    size_t *starts;
};

/* The stacks of one owner that agree from the allocator out to some frame, at or past the owner. */
struct owned_path {
    uint32_t owner;
    uint32_t parent; /* PATH_ROOT if it ends at the owner */
    uint32_t frame;
    bool is_users;
    uint64_t line;   /* the owner's */
    struct text via; /* as in a share */
    size_t latest;   /* its last sighting + 1; 0 if it has none */
    uint64_t bytes;  /* so far, in the tree that is being read */
};

/* Must not move once initialized. */
struct owner_series {
    struct selection *selection;
    struct owners owners;
    struct symbol *symbols; /* by owner; each with its line in the last tree that shows it */
    size_t owner_count;
    struct sightings of_owners;
    /* By number, each after its parent. Those with no sighting lie inward of their owners. */
    struct owned_path *paths;
    size_t path_count;
    struct sightings of_paths;
    uint64_t most_heap;
    struct tree_totals {
        uint64_t bytes;
        uint64_t unattributed;
        uint64_t concealed;
        uint64_t most_hidden; /* that a path can have here without a sighting */
        uint32_t nodes;
    } * trees;

    struct paths numbering;
    size_t symbol_capacity;
    size_t path_capacity;
};

/* Reads every tree. Deinit the series even after a failure. */
msprint_error *owner_series_init(struct owner_series *series, struct selection *selection,
                                 const struct owner_rules *rules);
/* Accepts one that is all zero. */
void owner_series_deinit(struct owner_series *series);

/* NULL if the subject was not seen in that tree. */
const struct sighting *sightings_find(const struct sightings *all, uint32_t subject, size_t tree);
/* False, with 0 bytes, if the tree does not show the owner but has a lump that may hide it. */
bool owner_series_bytes(const struct owner_series *series, uint32_t owner, size_t tree,
                        uint64_t *bytes);

#endif
