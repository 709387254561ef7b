#include "model/merge.h"

#include "base/number.h"

#include <inttypes.h>
#include <stdlib.h>

/* A parent's number is always below its children's. */
struct merged_node {
    uint64_t bytes;
    uint64_t places;
    uint32_t number;
    uint32_t parent;
    uint32_t label;
    uint32_t span; /* 0 while no stack reaches it */
    uint8_t flags;
    bool is_lump_of_lumps;
};

static msprint_error *find(struct merge *merge, uint32_t parent, const msprint_node *like,
                           bool is_lump, uint32_t *number)
{
    uint8_t flags = like->flags & NODE_REPORT_LUMP;
    const uint32_t edge[] = {parent, is_lump ? UINT32_MAX - flags : like->label};
    size_t known = merge->edges.count;
    if (!ARRAY_RESERVE(merge->nodes, merge->capacity, known + 1))
        return error_no_memory();
    TRY(intern_add(&merge->edges, (struct text){(const char *)edge, sizeof edge}, number));
    if (*number == known)
        merge->nodes[known] = (struct merged_node){
            .number = *number, .parent = parent, .label = like->label, .flags = flags};
    return NULL;
}

msprint_error *merge_init(struct merge *merge, const msprint_node *root)
{
    *merge = (struct merge){0};
    uint32_t number;
    return find(merge, UINT32_MAX, root, false, &number);
}

void merge_deinit(struct merge *merge)
{
    free(merge->nodes);
    intern_deinit(&merge->edges);
}

msprint_error *merge_descend(struct merge *merge, uint32_t *at, const msprint_node *like,
                             uint64_t places)
{
    TRY(find(merge, *at, like, places > 0, at));
    struct merged_node *node = &merge->nodes[*at];
    node->is_lump_of_lumps = node->places > 0;
    node->places = number_add_saturating(node->places, places);
    return NULL;
}

void merge_charge(struct merge *merge, uint32_t at, uint64_t bytes)
{
    merge->nodes[at].bytes += bytes;
    merge->nodes[at].span = 1;
}

static msprint_error *relabel_lump(struct merged_node *node, struct intern *labels)
{
    struct text old = labels->strings[node->label];
    struct buffer label = {0};
    buffer_format(&label, " in %" PRIu64 "%s places, all", node->places,
                  node->flags & NODE_REPORT_LUMP ? "+" : "");
    size_t tail = text_find(old, TEXT(" below "));
    buffer_append_text(&label, tail == TEXT_NOT_FOUND ? TEXT(" below the threshold")
                                                      : text_from(old, tail));
    msprint_error *error = buffer_check(&label);
    error = error ? error : intern_add(labels, buffer_text(&label), &node->label);
    buffer_deinit(&label);
    return error;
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
                                : number_compare(a->number, b->number);
}

/* Where a node's next child goes in the finished tree. */
struct slot {
    uint32_t next;
    uint16_t depth;
};

static msprint_error *lay_out(struct merge *merge, struct intern *labels, struct slot *slots,
                              msprint_node *nodes)
{
    const struct merged_node *root = merge->nodes;
    nodes[0] = (msprint_node){.bytes = root->bytes, .label = root->label};
    slots[MERGE_ROOT] = (struct slot){1, 1};
    qsort(merge->nodes + 1, merge->edges.count - 1, sizeof *merge->nodes, compare_places_in_tree);
    for (struct merged_node *node = merge->nodes + 1; node < root + merge->edges.count; node++) {
        if (!node->span)
            continue;
        if (node->is_lump_of_lumps)
            TRY(relabel_lump(node, labels));
        struct slot *slot = &slots[node->parent];
        nodes[slot->next] = (msprint_node){
            .bytes = node->bytes, .label = node->label, .depth = slot->depth, .flags = node->flags};
        slots[node->number] = (struct slot){slot->next + 1, (uint16_t)(slot->depth + 1)};
        slot->next += node->span;
    }
    nodes_link(nodes, root->span);
    return NULL;
}

msprint_error *merge_finish(struct merge *merge, struct intern *labels, msprint_node **nodes)
{
    merge->nodes[MERGE_ROOT].span = 1;
    for (const struct merged_node *node = merge->nodes + merge->edges.count - 1;
         node > merge->nodes; node--) {
        struct merged_node *parent = &merge->nodes[node->parent];
        parent->bytes += node->bytes;
        parent->span += node->span + (node->span && !parent->span);
    }
    struct slot *slots = calloc(merge->edges.count, sizeof *slots);
    *nodes = calloc(merge->nodes[MERGE_ROOT].span, sizeof **nodes);
    msprint_error *error =
        slots && *nodes ? lay_out(merge, labels, slots, *nodes) : error_no_memory();
    free(slots);
    if (error)
        free(*nodes);
    return error;
}
