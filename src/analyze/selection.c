#include "analyze/selection.h"

#include "base/number.h"

#include <inttypes.h>
#include <stdlib.h>

enum { LISTED_TREES = 12 };

bool selection_has_window(const struct selection_options *options)
{
    return options->from.kind != BOUND_NONE || options->to.kind != BOUND_NONE;
}

/* Which trees a window holds, or a share of the run names, is known only at the end of the file. */
struct collector_plan selection_plan(const struct selection_options *options,
                                     const struct store_settings *choices)
{
    bool needs_trees = !choices || choices->choice_count;
    bool needs_all = selection_has_window(options);
    for (size_t i = 0; choices && i < choices->choice_count; i++)
        needs_all |= choices->choices[i].kind == CHOICE_PERCENT;
    if (!needs_trees)
        return (struct collector_plan){0};
    struct collector_plan plan = store_plan(needs_all ? NULL : choices);
    plan.keeps = !options->as_written                      ? STORE_SAMPLES
                 : !plan.settings && spool_has_directory() ? STORE_SPOOLED_NODES
                                                           : STORE_NODES;
    return plan;
}

static uint64_t resolve(const struct time_bound *bound, const msprint_profile *profile,
                        bool is_start)
{
    if (bound->kind == BOUND_TIME)
        return bound->time;
    /* Time can run backward, so the whole run is not just what lies between its ends. */
    if (bound->kind == BOUND_NONE || bound->percent == (is_start ? 0 : 100))
        return is_start ? 0 : UINT64_MAX;
    uint64_t end = profile->snapshots[profile->snapshot_count - 1].time;
    uint64_t start = number_min(profile->snapshots->time, end);
    double exact = (double)(end - start) * bound->percent / 100;
    if (exact >= (double)(end - start))
        return end;
    uint64_t whole = (uint64_t)exact;
    return start + whole + (is_start && (double)whole < exact);
}

static bool is_selected(const struct selection *selection, const struct snapshot *snapshot,
                        uint64_t end_time)
{
    return snapshot->time >= selection->start_time && snapshot->time <= end_time &&
           (!snapshot->is_tally ||
            (selection->options.keeps_tallies && selection->options.count == COUNT_BYTES));
}

/* The root's amount of a count, where the tree has it or an xtree file tallies it. */
static bool find_total(const msprint_profile *profile, const struct stored_tree *tree,
                       enum count count, uint64_t *total)
{
    const struct stored_tree *tally = profile_tally(profile, count);
    *total = tally ? tally->snapshot.heap : tree->samples.totals[count];
    return tree->samples.knows[count];
}

static msprint_error *select_trees(struct selection *selection, uint64_t end_time)
{
    const msprint_profile *profile = selection->profile;
    enum count count = selection->options.count;
    if (!profile_has_count(profile, count))
        return error_create(ERROR_REFUSED,
                            "the profile has no count of %s; record one with 'msprint run "
                            "--tool=dhat', 'valgrind --tool=dhat', or with "
                            "Massif's --xtree-memory=full --xtree-memory-file=NAME.ms",
                            count_words(count)->noun);
    if (!(selection->detailed = calloc(profile->tree_count + 1, sizeof *selection->detailed)))
        return error_no_memory();
    for (size_t i = 0; i < profile->tree_count; i++) {
        struct snapshot snapshot = profile->trees[i].snapshot;
        if (count != COUNT_BYTES) {
            snapshot.extra = snapshot.stacks = 0;
            if (!find_total(profile, &profile->trees[i], count, &snapshot.heap))
                continue;
        }
        if (is_selected(selection, &snapshot, end_time))
            selection->detailed[selection->tree_count++] = snapshot;
    }
    return NULL;
}

/* The profile's own table serves, unless something must be left out of it. */
static msprint_error *select_snapshots(struct selection *selection, uint64_t end_time)
{
    const msprint_profile *profile = selection->profile;
    size_t count = 0;
    size_t tallies = 0;
    for (size_t i = 0; i < profile->snapshot_count; i++) {
        count += is_selected(selection, &profile->snapshots[i], end_time);
        tallies += profile->snapshots[i].is_tally && !selection->options.keeps_tallies;
    }
    if (tallies == profile->snapshot_count)
        return error_create(ERROR_REFUSED, "the xtree file has no 'curB' snapshot of live bytes");
    selection->snapshots = profile->snapshots;
    selection->snapshot_count = count;
    if (count == profile->snapshot_count)
        return NULL;
    selection->snapshots = selection->own_snapshots = calloc(count + 1, sizeof(struct snapshot));
    if (!selection->snapshots)
        return error_no_memory();
    for (size_t i = 0, kept = 0; kept < count; i++)
        if (is_selected(selection, &profile->snapshots[i], end_time))
            selection->own_snapshots[kept++] = profile->snapshots[i];
    return NULL;
}

static msprint_error *select_all(struct selection *selection)
{
    const msprint_profile *profile = selection->profile;
    const struct selection_options *options = &selection->options;
    uint64_t last_time = profile->snapshots[profile->snapshot_count - 1].time;
    uint64_t end_time = resolve(&options->to, profile, false);
    selection->start_time = resolve(&options->from, profile, true);
    if (selection_has_window(options))
        selection->provenance.caveats |= CAVEAT_WINDOW;
    selection->provenance.ends_at_exit &= end_time >= last_time;
    if (options->filter.focus || options->filter.ignore)
        selection->provenance.caveats |= CAVEAT_FILTERED;
    selection->provenance.alters_stacks |= options->filter.allocators != NULL;
    TRY(select_trees(selection, end_time));
    TRY(select_snapshots(selection, end_time));
    if (!selection->snapshot_count)
        return error_create(
            ERROR_REFUSED,
            "no snapshot lies between --from and --to; the run ends at time %" PRIu64 " (%s)",
            last_time, time_unit_name(profile->header.time_unit));
    if (options->count == COUNT_BYTES)
        return NULL;
    selection->snapshots = selection->detailed;
    selection->snapshot_count = selection->tree_count;
    return selection->tree_count
               ? NULL
               : error_create(ERROR_REFUSED, "no tree in the window has that count");
}

msprint_error *selection_init(struct selection *selection, const msprint_profile *profile,
                              const struct selection_options *options)
{
    *selection = (struct selection){
        .profile = profile, .options = *options, .provenance = profile->provenance};
    selection->options.keeps_tallies |= options->as_written;
    return error_in_file(select_all(selection), profile_name(profile));
}

void selection_deinit(struct selection *selection)
{
    free(selection->detailed);
    free(selection->own_snapshots);
    filter_notes_deinit(&selection->filter_notes);
    warnings_deinit(&selection->warnings);
}

const struct snapshot *selection_detailed(const struct selection *selection,
                                          const struct snapshot *snapshot)
{
    return snapshot->kind == SNAPSHOT_PLAIN
               ? NULL
               : bsearch(snapshot, selection->detailed, selection->tree_count, sizeof *snapshot,
                         snapshot_compare_trees);
}

const char *selection_advice_for_trees(const struct selection *selection)
{
    const msprint_profile *profile = selection->profile;
    enum measure measure = profile->provenance.measure;
    bool is_one_snapshot = profile->snapshot_count + profile->dropped_count == 1;
    if (text_equals(header_option(&profile->header, TEXT("--heap=")), TEXT("no")))
        return "Massif ran with --heap=no, and records no owners for stack";
    if (!profile_has_heap(profile))
        return ADVICE_FOR_NO_HEAP;
    if (measure == MEASURE_MEMPROF)
        return "have the program call __memprof_profile_dump() as it runs";
    if (measure > MEASURE_MEMPROF || (!is_one_snapshot && !selection_has_timeline(selection)))
        return "this kind of profile has no timeline; 'msprint run' records one";
    if (is_one_snapshot && !(profile->provenance.caveats & CAVEAT_SALVAGED))
        return profile->snapshots->kind == SNAPSHOT_PLAIN
                   ? "ask vgdb for 'detailed_snapshot', not 'snapshot'"
                   : "this is one snapshot; give several, or let 'msprint watch' take them";
    if (selection_has_window(&selection->options) && profile->tree_count > selection->tree_count)
        return "widen the window";
    if (profile->provenance.caveats & ~(unsigned)CAVEAT_FILTERED)
        return "the rest of the run may have more";
    return text_equals(header_option(&profile->header, TEXT("--detailed-freq=")), TEXT("1"))
               ? "the run is too short; give the program more to do"
               : "record with 'msprint run', or give Massif --detailed-freq=1";
}

static msprint_error *no_such_tree(const struct selection *selection, struct tree_choice choice)
{
    msprint_error *error = error_create(
        ERROR_REFUSED,
        "there is no snapshot %" PRIu64 " with a tree; these have one:", choice.number);
    size_t count = 0;
    for (size_t i = 0; i < selection->snapshot_count; i++)
        if (selection->snapshots[i].kind != SNAPSHOT_PLAIN && count++ < LISTED_TREES)
            error = error_append(error, "%s %" PRIu64, count > 1 ? "," : "",
                                 selection->snapshots[i].number);
    if (count)
        return error_append(error, "%s", count > LISTED_TREES ? ", ..." : "");
    error_destroy(error);
    return error_create(ERROR_REFUSED, "no snapshot%s has a tree, so the bytes have no owners; %s",
                        selection_has_window(&selection->options) ? " in the window" : "",
                        selection_advice_for_trees(selection));
}

msprint_error *selection_choose(struct selection *selection, struct tree_choice choice,
                                const struct snapshot **snapshot)
{
    const char *name = profile_name(selection->profile);
    /* The peak is that of the live bytes, whatever is counted there. */
    const struct snapshot *best = NULL;
    struct time_bound share = {BOUND_PERCENT, 0, (double)choice.number / CHOICE_PARTS_IN_PERCENT};
    uint64_t time = choice.kind == CHOICE_PERCENT ? resolve(&share, selection->profile, false) : 0;
    for (size_t i = 0; i < selection->tree_count; i++) {
        const struct snapshot *stored =
            &profile_tree(selection->profile, &selection->detailed[i])->snapshot;
        if (choice.kind == CHOICE_PERCENT
                ? !best || number_distance(stored->time, time) <= number_distance(best->time, time)
                : choice_prefers(choice, stored, best))
            best = stored;
    }
    *snapshot = best ? selection_detailed(selection, best) : NULL;
    if (!*snapshot)
        return error_in_file(no_such_tree(selection, choice), name);
    const struct snapshot *peak = selection_peak(selection);
    uint64_t shortfall = snapshot_total(peak) - snapshot_total(*snapshot);
    if (choice.kind != CHOICE_PEAK || !shortfall || selection->options.count != COUNT_BYTES)
        return NULL;
    return warnings_add(
        &selection->warnings, name,
        "the %s (snapshot %" PRIu64 ", %s B) has no tree; the largest that has one is snapshot "
        "%" PRIu64 ", %s B (%s) below it",
        selection_knows_peak(selection) ? "peak" : "highest point here", peak->number,
        number_grouped(snapshot_total(peak)).string, (*snapshot)->number,
        number_grouped(shortfall).string, number_percent(shortfall, snapshot_total(peak)).string);
}

bool selection_knows_peak(const struct selection *selection)
{
    const msprint_profile *profile = selection->profile;
    /* A lone snapshot, such as an xtree file's, is the largest and need not be the peak. */
    if (!(profile->provenance.caveats &
          (CAVEAT_SALVAGED | CAVEAT_MAY_BE_CUT | CAVEAT_FRAGMENT | CAVEAT_EXCERPT)))
        return selection_has_timeline(selection) || profile->provenance.has_no_timeline;
    const struct snapshot *marked = snapshots_marked(profile->snapshots, profile->snapshot_count);
    return marked && snapshot_total(marked) == profile_peak(profile);
}

bool selection_is_peak(const struct selection *selection, const struct snapshot *snapshot)
{
    const msprint_profile *profile = selection->profile;
    const struct snapshot *peak = selection->options.count == COUNT_BYTES
                                      ? selection_peak(selection)
                                      : snapshots_peak(profile->snapshots, profile->snapshot_count);
    return selection_knows_peak(selection) &&
           snapshot_total(&profile_tree(profile, snapshot)->snapshot) == snapshot_total(peak);
}

bool selection_has_timeline(const struct selection *selection)
{
    const struct snapshot *last =
        &selection->profile->snapshots[selection->profile->snapshot_count - 1];
    return !selection->provenance.has_no_timeline && !last->is_tally &&
           last != selection->profile->snapshots;
}

msprint_error *selection_warn(struct selection *selection, struct warnings *warnings)
{
    const char *name = profile_name(selection->profile);
    if (selection->first_with_excess)
        TRY(warnings_add(warnings, name,
                         "in snapshot %" PRIu64 ", children sum to more than their parent; "
                         "the excess is left out",
                         selection->first_with_excess->number));
    selection->first_with_excess = NULL;
    /* A report has no comment to tell of a filter, so this is the only sign of one. */
    if (selection->first_with_missing &&
        !(selection->profile->provenance.caveats & CAVEAT_FILTERED))
        TRY(warnings_add(warnings, name,
                         "in snapshot %" PRIu64 ", the tree holds less than the heap, as after "
                         "a filter; what it lacks is given to no owner",
                         selection->first_with_missing->number));
    selection->first_with_missing = NULL;
    if (selection->profile->frames.has_cut_names && !selection->options.as_written)
        TRY(warnings_add(warnings, name,
                         "a report cut its names at '#', so lambdas and closures have lost their "
                         "files, and some of their bytes may have the wrong owner"));
    TRY(filter_notes_warn(&selection->filter_notes, name, warnings));
    TRY(warnings_add_all(warnings, &selection->warnings));
    warnings_deinit(&selection->warnings);
    return NULL;
}
