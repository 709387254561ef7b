#include "analyze/summary.h"

#include "analyze/slices.h"

const char *metric_name(enum metric metric)
{
    static const char *const names[] = {"total",  "heap",  "stacks",    "final",
                                        "growth", "owner", "allocated", "allocations"};
    return names[metric];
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
    struct slices slices = {.values = summary.slices,
                            .count = SUMMARY_SLICES,
                            .start = selection->start_time,
                            .end = selection->snapshots[selection->snapshot_count - 1].time};
    for (size_t i = 0; i < selection->snapshot_count; i++) {
        const struct snapshot *snapshot = &selection->snapshots[i];
        summary.values[METRIC_TOTAL] =
            number_max(summary.values[METRIC_TOTAL], snapshot_total(snapshot));
        summary.values[METRIC_HEAP] = number_max(summary.values[METRIC_HEAP], snapshot->heap);
        summary.values[METRIC_STACKS] = number_max(summary.values[METRIC_STACKS], snapshot->stacks);
        summary.values[METRIC_FINAL] = snapshot_total(snapshot);
        slices_add(&slices, snapshot->time, snapshot_total(snapshot));
    }
    return summary;
}
