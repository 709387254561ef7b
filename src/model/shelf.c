/*
 * A node is packed as its frame and its depth. Its bytes follow only if they differ from those of
 * the node before, which along a chain of calls they do not.
 */
#include "model/shelf.h"

#include <stdlib.h>

enum { IN_MEMORY = 1024 * 1024, BATCH = 256 };
enum { DEPTH_BITS = 0x3FFF, IS_REPORT_LUMP = 0x4000, HAS_BYTES = 0x8000 };
enum {
    SHORT_NODE = sizeof(uint32_t) + sizeof(uint16_t),
    LONG_NODE = SHORT_NODE + sizeof(uint64_t)
};

_Static_assert((int)LIMIT_DEPTH <= (int)DEPTH_BITS, "a depth leaves room for the flags");

msprint_error *shelf_create(struct shelf **shelf)
{
    *shelf = calloc(1, sizeof **shelf);
    msprint_error *error = *shelf ? spool_init(&(*shelf)->spool, IN_MEMORY) : error_no_memory();
    if (error) {
        free(*shelf);
        *shelf = NULL;
    }
    return error;
}

void shelf_destroy(struct shelf *shelf)
{
    for (struct shelf *next; shelf; shelf = next) {
        next = shelf->next;
        spool_deinit(&shelf->spool);
        free(shelf->frames);
        free(shelf);
    }
}

struct shelf_place shelf_begin(const struct shelf *shelf)
{
    return (struct shelf_place){.shelf = shelf, .start = writer_position(&shelf->spool.writer)};
}

msprint_error *shelf_add(struct shelf *shelf, struct shelf_place *place, struct frames *frames,
                         const struct node_record *records, size_t count)
{
    char packed[BATCH * LONG_NODE];
    for (size_t done = 0; done < count;) {
        char *at = packed;
        for (size_t first = done; done < count && done - first < BATCH; done++) {
            const struct node_record *record = &records[done];
            bool has_bytes = !done || record->bytes != record[-1].bytes;
            uint32_t frame;
            TRY(frames_add_label(frames, record_label(record), &frame));
            uint16_t depth = (uint16_t)(record->depth | (has_bytes ? HAS_BYTES : 0) |
                                        (record->flags & NODE_REPORT_LUMP ? IS_REPORT_LUMP : 0));
            memcpy(at, &frame, sizeof frame);
            memcpy(at + sizeof frame, &depth, sizeof depth);
            memcpy(at + SHORT_NODE, &record->bytes, sizeof record->bytes);
            at += has_bytes ? LONG_NODE : SHORT_NODE;
        }
        writer_put(&shelf->spool.writer, packed, (size_t)(at - packed));
    }
    place->size = writer_position(&shelf->spool.writer) - place->start;
    place->node_count += count;
    return writer_check(&shelf->spool.writer);
}

static void unpack(const char *at, const struct shelf_place *place, msprint_node *nodes)
{
    const uint32_t *frames = place->shelf->frames;
    uint64_t bytes = 0;
    for (size_t i = 0; i < place->node_count; i++) {
        uint32_t frame;
        uint16_t depth;
        memcpy(&frame, at, sizeof frame);
        memcpy(&depth, at + sizeof frame, sizeof depth);
        if (depth & HAS_BYTES)
            memcpy(&bytes, at + SHORT_NODE, sizeof bytes);
        at += depth & HAS_BYTES ? LONG_NODE : SHORT_NODE;
        nodes[i] = (msprint_node){.bytes = bytes,
                                  .frame = frames ? frames[frame] : frame,
                                  .depth = depth & DEPTH_BITS,
                                  .flags = depth & IS_REPORT_LUMP ? NODE_REPORT_LUMP : 0};
    }
}

msprint_error *shelf_take(const struct shelf_place *place, struct tree *tree)
{
    bool fits = place->node_count <= SIZE_MAX / sizeof *tree->nodes;
    tree->is_borrowed = false;
    tree->nodes = fits ? malloc(place->node_count * sizeof *tree->nodes) : NULL;
    char *packed = tree->nodes ? malloc((size_t)place->size) : NULL;
    msprint_error *error =
        packed ? spool_read(&place->shelf->spool, place->start, packed, (size_t)place->size)
               : error_no_memory();
    if (packed && !error) {
        unpack(packed, place, tree->nodes);
        tree->has_excess = nodes_link(tree->nodes, place->node_count);
    }
    free(packed);
    return error;
}
