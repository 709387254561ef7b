#include "analyze/outline.h"

const char *metric_name(enum metric metric)
{
    static const char *const names[] = {"total", "heap", "stacks", "final"};
    return names[metric];
}

static void raise_to(uint64_t *most, uint64_t value)
{
    *most = value > *most ? value : *most;
}

/* A slice with no snapshot has the total of the last one before it. */
static void fill_slices(const msprint_profile *profile, uint64_t *slices)
{
    uint64_t span = profile->snapshots[profile->snapshot_count - 1].time - profile->start_time;
    size_t filled = 0;
    uint64_t held = 0;
    for (size_t i = 0; i < profile->snapshot_count; i++) {
        const struct snapshot *snapshot = &profile->snapshots[i];
        uint64_t elapsed = snapshot->time - profile->start_time;
        size_t slice = OUTLINE_SLICES - 1;
        if (elapsed < span)
            slice = (size_t)((double)elapsed / (double)span * (OUTLINE_SLICES - 0.001));
        for (; filled < slice; filled++)
            slices[filled] = held;
        filled += filled == slice;
        held = snapshot_total(snapshot);
        raise_to(&slices[slice], held);
    }
}

struct outline outline_of(const msprint_profile *profile)
{
    const struct snapshot *marked = profile_marked(profile);
    struct outline outline = {.snapshot_count = profile->snapshot_count + profile->dropped_count,
                              .peak_number = profile_peak(profile)->number,
                              .marked_number = marked ? marked->number : 0,
                              .has_mark = marked != NULL};
    for (size_t i = 0; i < profile->snapshot_count; i++) {
        const struct snapshot *snapshot = &profile->snapshots[i];
        raise_to(&outline.values[METRIC_TOTAL], snapshot_total(snapshot));
        raise_to(&outline.values[METRIC_HEAP], snapshot->heap);
        raise_to(&outline.values[METRIC_STACKS], snapshot->stacks);
        outline.values[METRIC_FINAL] = snapshot_total(snapshot);
    }
    fill_slices(profile, outline.slices);
    return outline;
}
