#include "model/samples.h"

msprint_error *samples_add(struct samples *samples, struct sample sample)
{
    samples->knows[sample.count] = true;
    if (!sample.amount)
        return NULL;
    if (!ARRAY_RESERVE(samples->list, samples->capacity, samples->length + 1))
        return error_no_memory();
    samples->list[samples->length++] = sample;
    samples->totals[sample.count] += sample.amount;
    return NULL;
}

static inline msprint_error *leave_nodes(struct sampler *sampler, size_t depth,
                                         struct samples *samples)
{
    while (sampler->depth > depth)
        if (sampler->path[--sampler->depth].amount)
            TRY(samples_add(samples, sampler->path[sampler->depth]));
    return NULL;
}

msprint_error *sampler_add(struct sampler *sampler, const struct node_record *records,
                           const uint32_t *frames, size_t count, struct stacks *stacks,
                           struct samples *samples)
{
    if (!ARRAY_RESERVE(sampler->path, sampler->capacity, sampler->depth + count))
        return error_no_memory();
    for (size_t i = 0; i < count; i++) {
        TRY(leave_nodes(sampler, records[i].depth, samples));
        struct sample *node = &sampler->path[sampler->depth++];
        uint64_t bytes = records[i].bytes;
        *node = (struct sample){bytes, STACK_EMPTY, COUNT_BYTES};
        if (node == sampler->path)
            continue;
        struct sample *callee = node - 1;
        if (bytes > callee->amount) {
            sampler->has_excess = true;
            node->amount = bytes = callee->amount;
        }
        callee->amount -= bytes;
        node->stack = callee->stack;
        if (bytes)
            TRY(stacks_extend(stacks, &node->stack, frames[i]));
    }
    return NULL;
}

msprint_error *sampler_end(struct sampler *sampler, struct samples *samples)
{
    return leave_nodes(sampler, 0, samples);
}
