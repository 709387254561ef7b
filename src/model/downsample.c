#include "model/downsample.h"

enum { SLICES = 256 };

static void keep_largest_of_each_slice(const struct snapshot *table, bool *keep)
{
    uint64_t end = 0;
    for (size_t i = 0; i < DOWNSAMPLE_TABLE_SIZE; i++)
        end = table[i].time > end ? table[i].time : end;
    uint64_t slice_length = end / SLICES + 1;
    const struct snapshot *largest[SLICES] = {0};
    for (size_t i = 0; i < DOWNSAMPLE_TABLE_SIZE; i++) {
        const struct snapshot **best = &largest[table[i].time / slice_length];
        if (!*best || snapshot_outranks(&table[i], *best))
            *best = &table[i];
    }
    for (size_t slice = 0; slice < SLICES; slice++)
        if (largest[slice])
            keep[largest[slice] - table] = true;
}

void downsample_table(msprint_profile *profile)
{
    struct snapshot *table = profile->snapshots;
    size_t most_heap = 0;
    size_t most_stacks = 0;
    size_t marked = 0;
    for (size_t i = 0; i < DOWNSAMPLE_TABLE_SIZE; i++) {
        most_heap = table[i].heap > table[most_heap].heap ? i : most_heap;
        most_stacks = table[i].stacks > table[most_stacks].stacks ? i : most_stacks;
        marked = table[i].kind == SNAPSHOT_MARKED ? i : marked;
    }
    bool keep[DOWNSAMPLE_TABLE_SIZE] = {[0] = true, [DOWNSAMPLE_TABLE_SIZE - 1] = true};
    keep[most_heap] = keep[most_stacks] = keep[marked] = true;
    keep_largest_of_each_slice(table, keep);

    size_t kept = 0;
    for (size_t i = 0; i < DOWNSAMPLE_TABLE_SIZE; i++)
        if (keep[i])
            table[kept++] = table[i];
    profile->dropped_count += DOWNSAMPLE_TABLE_SIZE - kept;
    profile->snapshot_count = kept;
}
