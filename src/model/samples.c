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
        struct sample node = {records[i].bytes, STACK_EMPTY, COUNT_BYTES};
        TRY(leave_nodes(sampler, records[i].depth, samples));
        if (sampler->depth) {
            struct sample *callee = &sampler->path[sampler->depth - 1];
            sampler->has_excess |= node.amount > callee->amount;
            node.amount = number_min(node.amount, callee->amount);
            node.stack = callee->stack;
            callee->amount -= node.amount;
            if (node.amount)
                TRY(stacks_extend(stacks, &node.stack, frames[i]));
        }
        sampler->path[sampler->depth++] = node;
    }
    return NULL;
}

msprint_error *sampler_end(struct sampler *sampler, struct samples *samples)
{
    return leave_nodes(sampler, 0, samples);
}
