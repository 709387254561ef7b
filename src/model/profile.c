#include "model/profile.h"

#include <stdlib.h>

msprint_profile *profile_create(const char *name)
{
    msprint_profile *profile = calloc(1, sizeof *profile);
    if (!profile)
        return NULL;
    buffer_append_text(&profile->name, text_of(name));
    if (!profile->name.failed)
        return profile;
    profile_destroy(profile);
    return NULL;
}

void profile_destroy(msprint_profile *profile)
{
    if (!profile)
        return;
    for (size_t i = 0; i < profile->tree_count; i++)
        free(profile->trees[i].nodes);
    free(profile->trees);
    free(profile->snapshots);
    intern_deinit(&profile->labels);
    buffer_deinit(&profile->name);
    buffer_deinit(&profile->header.description);
    buffer_deinit(&profile->header.command);
    warnings_deinit(&profile->warnings);
    free(profile);
}

const struct snapshot *profile_peak(const msprint_profile *profile)
{
    const struct snapshot *peak = profile->snapshots;
    for (const struct snapshot *each = peak; each < profile->snapshots + profile->snapshot_count;
         each++)
        if (!each->is_tally && (peak->is_tally || snapshot_outranks(each, peak)))
            peak = each;
    return peak;
}

const struct snapshot *profile_marked(const msprint_profile *profile)
{
    for (size_t i = profile->snapshot_count; i--;)
        if (profile->snapshots[i].kind == SNAPSHOT_MARKED)
            return &profile->snapshots[i];
    return NULL;
}

static int compare_tree_index(const void *key, const void *element)
{
    uint32_t wanted = ((const struct snapshot *)key)->tree_index;
    uint32_t found = ((const struct tree *)element)->snapshot.tree_index;
    return (wanted > found) - (wanted < found);
}

const struct tree *profile_tree(const msprint_profile *profile, const struct snapshot *snapshot)
{
    if (snapshot->kind == SNAPSHOT_PLAIN || !profile->tree_count)
        return NULL;
    return bsearch(snapshot, profile->trees, profile->tree_count, sizeof *profile->trees,
                   compare_tree_index);
}

void profile_keep_if(msprint_profile *profile,
                     bool (*test)(const struct snapshot *snapshot, const void *context),
                     const void *context)
{
    size_t kept = 0;
    for (size_t i = 0; i < profile->snapshot_count; i++)
        if (test(&profile->snapshots[i], context))
            profile->snapshots[kept++] = profile->snapshots[i];
    profile->snapshot_count = kept;

    kept = 0;
    for (size_t i = 0; i < profile->tree_count; i++) {
        if (test(&profile->trees[i].snapshot, context))
            profile->trees[kept++] = profile->trees[i];
        else
            free(profile->trees[i].nodes);
    }
    profile->tree_count = kept;
}

uint64_t node_own_bytes(const msprint_node *node)
{
    uint64_t own = node->bytes;
    FOR_EACH_CHILD (child, node)
        own -= child->bytes < own ? child->bytes : own;
    return own;
}

size_t node_child_count(const msprint_node *node)
{
    size_t count = 0;
    FOR_EACH_CHILD (child, node)
        count++;
    return count;
}

/* Backwards, so that each node finds its children's spans already known. */
bool nodes_link(msprint_node *nodes, size_t count)
{
    bool has_excess = false;
    for (size_t at = count; at--;) {
        msprint_node *node = &nodes[at];
        size_t end = at + 1;
        uint64_t left = node->bytes;
        for (; end < count && nodes[end].depth > node->depth; end += nodes[end].span) {
            nodes[end].ascent = (uint32_t)(end - at);
            has_excess |= nodes[end].bytes > left;
            left -= nodes[end].bytes;
        }
        bool is_last = end == count || nodes[end].depth < node->depth;
        node->span = (uint32_t)(end - at);
        node->ascent = 0;
        node->flags = (uint8_t)((node->flags & NODE_REPORT_LUMP) |
                                (node->span == 1 ? NODE_LEAF : 0) | (is_last ? NODE_LAST : 0));
    }
    return has_excess;
}
