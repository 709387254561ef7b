/*
 * A tree as a list: what each of its stacks holds by itself. Nearly all nodes only pass their bytes
 * on to one caller, or have none, so the list is far shorter than the tree.
 */
#ifndef MODEL_SAMPLES_H
#define MODEL_SAMPLES_H

#include "model/record.h"
#include "model/stacks.h"

struct sample {
    uint64_t amount; /* never 0 */
    uint32_t stack;
    uint8_t count; /* enum count: what the amount is of */
};

/* Start from {0}, and free the list. */
struct samples {
    struct sample *list;
    size_t length;
    size_t capacity;
    uint64_t totals[COUNT_KINDS];
    bool knows[COUNT_KINDS];
};

/* The total of the sample's count must not overflow. An amount of 0 only makes that count known. */
msprint_error *samples_add(struct samples *samples, struct sample sample);

/* Turns the nodes of trees into samples of their bytes. Start from {0}, and free the path. */
struct sampler {
    /* By depth: the nodes whose children may follow, less the children so far. */
    struct sample *path;
    size_t depth;
    size_t capacity;
    bool has_excess; /* some children summed to more than their parent, and were cut to fit */
};

/* Frames has the frame of each record, but is not read for those with no bytes. */
msprint_error *sampler_add(struct sampler *sampler, const struct node_record *records,
                           const uint32_t *frames, size_t count, struct stacks *stacks,
                           struct samples *samples);
/* After a tree's last node. */
msprint_error *sampler_end(struct sampler *sampler, struct samples *samples);

#endif
