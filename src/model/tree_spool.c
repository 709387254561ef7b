/*
 * A batch of nodes is packed as its count, its frames, its depths and its sizes. A size is there
 * only if it differs from that of the node before, which along a chain of calls it does not.
 */
#include "model/tree_spool.h"

#include <stdlib.h>

enum { IN_MEMORY = 1024 * 1024 };
enum { DEPTH_BITS = 0x3FFF, IS_REPORT_LUMP = 0x4000, HAS_SIZE = 0x8000 };

_Static_assert(TREE_SPOOL_BATCH <= UINT8_MAX, "a batch's count takes one byte");
_Static_assert((int)LIMIT_DEPTH <= (int)DEPTH_BITS, "a depth leaves room for the flags");

msprint_error *tree_spool_create(struct tree_spool **spool)
{
    *spool = calloc(1, sizeof **spool);
    msprint_error *error = *spool ? spool_init(&(*spool)->spool, IN_MEMORY) : error_no_memory();
    if (error) {
        free(*spool);
        *spool = NULL;
    }
    return error;
}

void tree_spool_destroy(struct tree_spool *spool)
{
    for (struct tree_spool *next; spool; spool = next) {
        next = spool->next;
        spool_deinit(&spool->spool);
        free(spool->frames);
        free(spool);
    }
}

struct spooled_tree tree_spool_begin(const struct tree_spool *spool)
{
    return (struct spooled_tree){.spool = spool, .start = writer_position(&spool->spool.writer)};
}

msprint_error *tree_spool_add(struct tree_spool *spool, struct spooled_tree *place,
                              const struct node_record *records, const uint32_t *frames,
                              size_t count)
{
    uint16_t depths[TREE_SPOOL_BATCH];
    uint64_t sizes[TREE_SPOOL_BATCH];
    size_t size_count = 0;
    for (size_t i = 0; i < count; i++) {
        bool has_size = !i || records[i].bytes != records[i - 1].bytes;
        depths[i] = (uint16_t)(records[i].depth | has_size * HAS_SIZE |
                               (records[i].flags & NODE_REPORT_LUMP ? IS_REPORT_LUMP : 0));
        sizes[size_count] = records[i].bytes;
        size_count += has_size;
    }
    struct writer *out = &spool->spool.writer;
    writer_byte(out, (char)count);
    writer_put(out, (const char *)frames, count * sizeof *frames);
    writer_put(out, (const char *)depths, count * sizeof *depths);
    writer_put(out, (const char *)sizes, size_count * sizeof *sizes);
    place->size = writer_position(out) - place->start;
    place->node_count += count;
    return writer_check(out);
}

static void unpack(const char *at, const struct spooled_tree *place, msprint_node *node)
{
    const uint32_t *new_frames = place->spool->frames;
    for (const msprint_node *end = node + place->node_count; node < end;) {
        size_t count = (uint8_t)*at;
        const char *frames = at + 1;
        const char *depths = frames + count * sizeof node->frame;
        at = depths + count * sizeof node->depth;
        for (size_t i = 0; i < count; i++, node++) {
            uint32_t frame;
            uint16_t depth;
            memcpy(&frame, frames + i * sizeof frame, sizeof frame);
            memcpy(&depth, depths + i * sizeof depth, sizeof depth);
            at += depth / HAS_SIZE * sizeof node->bytes;
            memcpy(&node->bytes, at - sizeof node->bytes, sizeof node->bytes);
            node->frame = new_frames ? new_frames[frame] : frame;
            node->depth = depth & DEPTH_BITS;
            node->flags = depth & IS_REPORT_LUMP ? NODE_REPORT_LUMP : 0;
        }
    }
}

msprint_error *tree_spool_read(const struct spooled_tree *place, struct tree *tree)
{
    bool fits = place->node_count <= SIZE_MAX / sizeof *tree->nodes;
    tree->is_borrowed = false;
    tree->nodes = fits ? malloc(place->node_count * sizeof *tree->nodes) : NULL;
    char *packed = tree->nodes ? malloc((size_t)place->size) : NULL;
    msprint_error *error =
        packed ? spool_read(&place->spool->spool, place->start, packed, (size_t)place->size)
               : error_no_memory();
    if (packed && !error) {
        unpack(packed, place, tree->nodes);
        tree->has_excess = nodes_link(tree->nodes, place->node_count);
    }
    free(packed);
    return error;
}
