#include "model/collector.h"

#include "model/downsample.h"

#include <inttypes.h>

static msprint_error *init(struct collector *collector, const struct collector_plan *plan,
                           const char *name, bool is_part)
{
    *collector = (struct collector){.plan = *plan, .is_part = is_part};
    collector->profile = profile_create(name);
    if (!collector->profile)
        return error_no_memory();
    msprint_error *error = plan->sink ? plan->sink->create(collector) : NULL;
    if (error)
        collector_deinit(collector);
    return error;
}

msprint_error *collector_init(struct collector *collector, const struct collector_plan *plan,
                              const char *name)
{
    return init(collector, plan, name, false);
}

msprint_error *collector_init_part(struct collector *part, const struct collector *whole)
{
    TRY(init(part, &whole->plan, "", true));
    part->defers_trees = whole->defers_trees;
    return NULL;
}

void collector_deinit(struct collector *collector)
{
    if (collector->state)
        collector->plan.sink->destroy(collector->state);
    profile_destroy(collector->profile);
    *collector = (struct collector){0};
}

msprint_profile *collector_take_profile(struct collector *collector)
{
    msprint_profile *profile = collector->profile;
    collector->profile = NULL;
    return profile;
}

size_t collector_count(const struct collector *collector)
{
    return collector->profile->snapshot_count + collector->profile->dropped_count;
}

msprint_error *collector_too_deep(void)
{
    return error_create(ERROR_REFUSED, "the tree is deeper than the limit of 10,000; "
                                       "give Massif a smaller --depth");
}

msprint_error *collector_begin(struct collector *collector, const struct snapshot *snapshot)
{
    uint64_t total;
    if (__builtin_add_overflow(snapshot->heap, snapshot->extra, &total) ||
        __builtin_add_overflow(total, snapshot->stacks, &total))
        return error_create(ERROR_DAMAGED, "the snapshot's total is past the limit of 2^64 - 1");
    if (collector_count(collector) >= LIMIT_SNAPSHOTS)
        return error_create(ERROR_REFUSED, "more snapshots than the limit of 10,000,000");
    collector_begin_tree(collector, snapshot);
    collector->current.tree_index = collector->trees_seen;
    return NULL;
}

void collector_begin_tree(struct collector *collector, const struct snapshot *snapshot)
{
    collector->current = *snapshot;
    collector->floor = 0;
    collector->other_counts = NULL;
    collector->root_seen = false;
    collector->tree_wanted = false;
}

static void read_root(struct collector *collector, struct text label)
{
    /* By their counts, and then those that have none. */
    static const char *const tallies[] = {
        NULL, " curBk :", " totB :", " totBk :", " totFdB :", " totFdBk :",
    };
    for (size_t i = COUNT_BLOCKS; i < COUNT_OF(tallies); i++) {
        if (text_starts(label, text_of(tallies[i]))) {
            collector->current.is_tally = true;
            collector->current.tally_count = (uint8_t)(i < COUNT_KINDS ? i : COUNT_BYTES);
        }
    }
    enum measure *measure = &collector->profile->provenance.measure;
    if (*measure == MEASURE_HEAP && text_starts(label, TEXT(PAGES_ROOT)))
        *measure = MEASURE_PAGES;
}

msprint_error *collector_nodes(struct collector *collector, const struct node_record *records,
                               size_t count)
{
    const struct tree_sink *sink = collector->plan.sink;
    if (!collector->root_seen) {
        collector->root_seen = true;
        read_root(collector, record_label(records));
        collector->tree_wanted = sink && sink->begin(collector);
        if (!collector->tree_wanted)
            collector->floor = UINT64_MAX;
    }
    return collector->tree_wanted ? sink->nodes(collector, records, count) : NULL;
}

static msprint_error *add_to_table(struct collector *collector, const struct snapshot *snapshot)
{
    msprint_profile *profile = collector->profile;
    /* Parts are thinned as they are joined, so that splitting does not change what stays. */
    if (profile->snapshot_count == DOWNSAMPLE_TABLE_SIZE && collector->plan.downsamples &&
        !collector->is_part)
        downsample_table(profile);
    if (!ARRAY_RESERVE(profile->snapshots, profile->snapshot_capacity, profile->snapshot_count + 1))
        return error_no_memory();
    struct snapshot *added = &profile->snapshots[profile->snapshot_count++];
    *added = *snapshot;
    added->tree_index = collector->trees_seen;
    collector->trees_seen += snapshot->kind != SNAPSHOT_PLAIN;
    return NULL;
}

msprint_error *collector_end_tree(struct collector *collector)
{
    return collector->tree_wanted ? collector->plan.sink->end(collector) : NULL;
}

msprint_error *collector_end(struct collector *collector)
{
    TRY(collector_end_tree(collector));
    return add_to_table(collector, &collector->current);
}

msprint_error *collector_join(struct collector *collector, struct collector *part)
{
    if (collector->plan.sink)
        TRY(collector->plan.sink->join(collector, part));
    for (size_t i = 0; i < part->profile->snapshot_count; i++)
        TRY(add_to_table(collector, &part->profile->snapshots[i]));
    if (collector->profile->provenance.measure == MEASURE_HEAP)
        collector->profile->provenance.measure = part->profile->provenance.measure;
    collector_deinit(part);
    return NULL;
}

msprint_error *collector_finish(struct collector *collector)
{
    msprint_profile *profile = collector->profile;
    if (profile->provenance.measure <= MEASURE_PAGES)
        provenance_read_header(&profile->provenance, &profile->header);
    uint64_t stated = profile->provenance.stated_snapshots;
    if (collector_count(collector) < stated &&
        !(profile->provenance.caveats & ~(unsigned)CAVEAT_FILTERED)) {
        profile->provenance.caveats |= CAVEAT_MAY_BE_CUT;
        TRY(warnings_add(&profile->warnings, profile_name(profile),
                         "the file is cut short: it has %zu of its %" PRIu64 " snapshots",
                         collector_count(collector), stated));
    }
    /* A cut that was found in this reading has its own warning, with the line. */
    struct provenance untold = {.caveats = profile->provenance.caveats};
    if (warnings_next(&profile->warnings, NULL))
        untold.caveats &= CAVEAT_FILTERED | CAVEAT_WINDOW;
    TRY(provenance_describe(&untold, profile_name(profile), &profile->warnings));
    TRY(profile_attach_tallies(profile));
    return profile_complete_frames(profile);
}
