/* A profile in memory: its header, the table of snapshots, and the trees that were kept. */
#ifndef MODEL_PROFILE_H
#define MODEL_PROFILE_H

#include "base/intern.h"
#include "base/warnings.h"
#include "model/provenance.h"
#include "model/record.h"

/* A tree is one array in pre-order: a node's first child follows it, its sibling follows its span.
 */
struct msprint_node {
    uint64_t bytes;
    uint32_t label;  /* a number in the profile's labels */
    uint32_t span;   /* how many nodes its subtree has, itself included */
    uint32_t ascent; /* how many nodes before it its parent is; 0 for the root */
    uint16_t depth;
    uint8_t flags; /* enum node_flag */
};

struct tree {
    struct snapshot snapshot;
    msprint_node *nodes; /* nodes[0].span of them; NULL while the tree is deferred */
    bool has_excess;     /* somewhere, children sum to more than their parent */
    uint64_t position;   /* of its first line in the file */
};

struct msprint_profile {
    struct buffer name; /* the file, or ARCHIVE:MEMBER */
    struct header header;
    struct provenance provenance;
    bool lists_by_number; /* as the report that it was read from did, which was of a window */
    bool may_be_cut, is_window, is_filtered;
    uint64_t start_time; /* of the window; otherwise 0 */

    struct snapshot *snapshots;
    size_t snapshot_count;
    size_t snapshot_capacity;
    size_t dropped_count; /* snapshots that the file has and the table has not */

    struct tree *trees; /* in the file's order */
    size_t tree_count;
    size_t tree_capacity;
    struct intern labels;

    struct warnings warnings;
};

/* NULL if memory ran out. */
msprint_profile *profile_create(const char *name);
/* Accepts NULL. */
void profile_destroy(msprint_profile *profile);

static inline const char *profile_name(const msprint_profile *profile)
{
    return buffer_string(&profile->name);
}

static inline struct text profile_label(const msprint_profile *profile, const msprint_node *node)
{
    return profile->labels.strings[node->label];
}

/* The largest total; on a tie, one with a tree. The table must not be empty. */
const struct snapshot *profile_peak(const msprint_profile *profile);
/* The last snapshot that Massif marked as the peak, or NULL. */
const struct snapshot *profile_marked(const msprint_profile *profile);
/* NULL if the snapshot has no tree, or its tree was not kept. */
const struct tree *profile_tree(const msprint_profile *profile, const struct snapshot *snapshot);

/* Takes the snapshots that fail the test out of the table, and their trees with them. */
void profile_keep_if(msprint_profile *profile,
                     bool (*test)(const struct snapshot *snapshot, const void *context),
                     const void *context);

/* The bytes that no child accounts for; 0 if the children sum to more. */
uint64_t node_own_bytes(const msprint_node *node);
size_t node_child_count(const msprint_node *node);
/* Sets span, ascent, NODE_LEAF and NODE_LAST from the depths of an array in pre-order.
 * Returns whether any children sum to more than their parent. */
bool nodes_link(msprint_node *nodes, size_t count);

#define FOR_EACH_CHILD(child, node)                                                                \
    for (const msprint_node *(child) = (node) + 1; (child) < (node) + (node)->span;                \
         (child) += (child)->span)

#endif
