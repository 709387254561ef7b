#include "model/downsample.h"

#include "base/number.h"

enum { SLICES = 450 };

struct slice {
    const struct snapshot *highest;
    const struct snapshot *lowest;
    const struct snapshot *detailed;
};

static void add_to_slice(struct slice *slice, const struct snapshot *snapshot)
{
    if (!slice->highest || snapshot_outranks(snapshot, slice->highest))
        slice->highest = snapshot;
    if (!slice->lowest || snapshot_outranks(slice->lowest, snapshot))
        slice->lowest = snapshot;
    if (snapshot->kind != SNAPSHOT_PLAIN &&
        (!slice->detailed || snapshot_outranks(snapshot, slice->detailed)))
        slice->detailed = snapshot;
}

void downsample_choose(const struct snapshot *table, size_t count, bool *keep)
{
    uint64_t start = UINT64_MAX;
    uint64_t end = 0;
    size_t most_heap = 0;
    size_t most_stacks = 0;
    size_t marked = 0;
    for (size_t i = 0; i < count; i++) {
        start = number_min(start, table[i].time);
        end = number_max(end, table[i].time);
        most_heap = table[i].heap > table[most_heap].heap ? i : most_heap;
        most_stacks = table[i].stacks > table[most_stacks].stacks ? i : most_stacks;
        marked = table[i].kind == SNAPSHOT_MARKED ? i : marked;
    }
    keep[0] = keep[count - 1] = keep[most_heap] = keep[most_stacks] = keep[marked] = true;

    /* If no time passes, the slices go by position in the table. */
    struct slice slices[SLICES] = {0};
    uint64_t length = (end > start ? end - start : count) / SLICES + 1;
    for (size_t i = 0; i < count; i++)
        add_to_slice(&slices[(end > start ? table[i].time - start : i) / length], &table[i]);
    for (const struct slice *slice = slices; slice < slices + SLICES; slice++) {
        if (slice->highest)
            keep[slice->highest - table] = keep[slice->lowest - table] = true;
        if (slice->detailed)
            keep[slice->detailed - table] = true;
    }
}

void downsample_table(msprint_profile *profile)
{
    bool keep[DOWNSAMPLE_TABLE_SIZE] = {0};
    downsample_choose(profile->snapshots, DOWNSAMPLE_TABLE_SIZE, keep);
    size_t kept = 0;
    for (size_t i = 0; i < DOWNSAMPLE_TABLE_SIZE; i++)
        if (keep[i])
            profile->snapshots[kept++] = profile->snapshots[i];
    profile->dropped_count += DOWNSAMPLE_TABLE_SIZE - kept;
    profile->snapshot_count = kept;
}
