#include "model/merge.h"

#include "base/number.h"

#include <stdlib.h>

struct merged_node {
    uint64_t bytes;
    uint64_t places;
    uint32_t path;
    uint32_t parent;
    uint32_t frame;
    uint32_t span; /* 0 while no stack reaches it */
    uint8_t flags;
    bool is_lump_of_lumps;
};

msprint_error *merge_init(struct merge *merge, struct frames *frames, uint32_t root_frame)
{
    *merge = (struct merge){.frames = frames};
    if (!ARRAY_RESERVE(merge->nodes, merge->capacity, 1))
        return error_no_memory();
    merge->nodes[PATH_ROOT] = (struct merged_node){.frame = root_frame, .span = 1};
    return NULL;
}

void merge_deinit(struct merge *merge)
{
    free(merge->nodes);
    free(merge->positions);
    paths_deinit(&merge->paths);
}

msprint_error *merge_descend(struct merge *merge, uint32_t *path, const msprint_node *like)
{
    const struct frame *frame = merge->frames ? &merge->frames->list[like->frame] : NULL;
    uint64_t places = frame && !frame->is_cut ? frame->places : 0;
    uint8_t flags = like->flags & NODE_REPORT_LUMP;
    uint32_t parent = *path;
    size_t known = paths_count(&merge->paths);
    if (!ARRAY_RESERVE(merge->nodes, merge->capacity, known + 1))
        return error_no_memory();
    TRY(paths_extend(&merge->paths, path, places ? UINT32_MAX - flags : like->frame));
    struct merged_node *node = &merge->nodes[*path];
    if (*path == known)
        *node = (struct merged_node){
            .path = *path, .parent = parent, .frame = like->frame, .flags = flags};
    node->is_lump_of_lumps = node->places > 0;
    node->places = number_add_saturating(node->places, places);
    return NULL;
}

void merge_charge(struct merge *merge, uint32_t path, uint64_t bytes)
{
    merge->nodes[path].bytes += bytes;
    merge->nodes[path].span = 1;
}

static msprint_error *relabel_lump(struct merged_node *node, struct frames *frames)
{
    struct text old = frames->list[node->frame].label;
    struct text reason = text_from(old, text_find(old, TEXT(" below ")));
    return frames_add_lump(frames, node->places, node->flags & NODE_REPORT_LUMP,
                           reason.length ? reason : TEXT(" below the threshold"), &node->frame);
}

static int compare_places_in_tree(const void *left, const void *right)
{
    const struct merged_node *a = left;
    const struct merged_node *b = right;
    if (a->parent != b->parent)
        return number_compare(a->parent, b->parent);
    if (!a->places != !b->places)
        return a->places ? 1 : -1;
    return a->bytes != b->bytes ? number_compare(b->bytes, a->bytes)
                                : number_compare(a->path, b->path);
}

/* Once sorted, siblings are together, and come after their parent. */
static msprint_error *lay_out(struct merge *merge, msprint_node *nodes)
{
    const struct merged_node *root = merge->nodes;
    size_t count = paths_count(&merge->paths);
    nodes[0] = (msprint_node){.bytes = root->bytes, .frame = root->frame};
    qsort(merge->nodes + 1, count - 1, sizeof *merge->nodes, compare_places_in_tree);
    uint32_t next = 1;
    for (struct merged_node *node = merge->nodes + 1; node < root + count; node++) {
        uint32_t parent = merge->positions[node->parent];
        if (node->parent != node[-1].parent)
            next = parent + 1;
        if (!node->span)
            continue;
        if (node->is_lump_of_lumps)
            TRY(relabel_lump(node, merge->frames));
        nodes[next] = (msprint_node){.bytes = node->bytes,
                                     .frame = node->frame,
                                     .depth = (uint16_t)(nodes[parent].depth + 1),
                                     .flags = node->flags};
        merge->positions[node->path] = next;
        next += node->span;
    }
    nodes_link(nodes, root->span);
    return NULL;
}

msprint_error *merge_finish(struct merge *merge, struct tree *tree)
{
    size_t count = paths_count(&merge->paths);
    for (const struct merged_node *node = merge->nodes + count - 1; node > merge->nodes; node--) {
        struct merged_node *parent = &merge->nodes[node->parent];
        parent->bytes += node->bytes;
        parent->span += node->span + (node->span && !parent->span);
    }
    struct snapshot snapshot = tree->snapshot;
    tree_deinit(tree);
    tree->snapshot = snapshot;
    tree->nodes = calloc(merge->nodes[PATH_ROOT].span, sizeof *tree->nodes);
    merge->positions = calloc(count, sizeof *merge->positions);
    return tree->nodes && merge->positions ? lay_out(merge, tree->nodes) : error_no_memory();
}
