#include "analyze/summary.h"

#include "base/number.h"

/* So that a snapshot on the border of two slices is in the earlier. */
#define JUST_UNDER_SLICES (SUMMARY_SLICES - 0.001)

const char *metric_name(enum metric metric)
{
    static const char *const names[] = {"total",  "heap",  "stacks",    "final",
                                        "growth", "owner", "allocated", "allocations"};
    return names[metric];
}

/* A slice with no snapshot has the total of the last one before it. */
static void fill_slices(const struct selection *selection, uint64_t *slices)
{
    uint64_t span =
        selection->snapshots[selection->snapshot_count - 1].time - selection->start_time;
    size_t filled = 0;
    uint64_t held = 0;
    for (size_t i = 0; i < selection->snapshot_count; i++) {
        const struct snapshot *snapshot = &selection->snapshots[i];
        uint64_t elapsed = snapshot->time - selection->start_time;
        size_t slice = SUMMARY_SLICES - 1;
        if (elapsed < span)
            slice = (size_t)((double)elapsed / (double)span * JUST_UNDER_SLICES);
        for (; filled < slice; filled++)
            slices[filled] = held;
        filled += filled == slice;
        held = snapshot_total(snapshot);
        slices[slice] = number_max(slices[slice], held);
    }
}

struct summary summary_of(const struct selection *selection)
{
    const struct snapshot *marked =
        snapshots_marked(selection->snapshots, selection->snapshot_count);
    struct summary summary = {.snapshot_count =
                                  selection->snapshot_count + selection->profile->dropped_count,
                              .peak_number = selection_peak(selection)->number,
                              .marked_number = marked ? marked->number : 0,
                              .has_mark = marked != NULL};
    for (size_t i = 0; i < selection->snapshot_count; i++) {
        const struct snapshot *snapshot = &selection->snapshots[i];
        summary.values[METRIC_TOTAL] =
            number_max(summary.values[METRIC_TOTAL], snapshot_total(snapshot));
        summary.values[METRIC_HEAP] = number_max(summary.values[METRIC_HEAP], snapshot->heap);
        summary.values[METRIC_STACKS] = number_max(summary.values[METRIC_STACKS], snapshot->stacks);
        summary.values[METRIC_FINAL] = snapshot_total(snapshot);
    }
    fill_slices(selection, summary.slices);
    return summary;
}
