#include "check/validate.h"

#include <inttypes.h>

#define NO_PASS "so no budget can pass"

static bool heap_ever_falls(const msprint_profile *profile)
{
    for (size_t i = 1; i < profile->snapshot_count; i++)
        if (profile->snapshots[i].heap < profile->snapshots[i - 1].heap)
            return true;
    return false;
}

/* Massif describes a run by its options; other writers of its format name themselves. */
static bool is_massifs(const msprint_profile *profile)
{
    struct text description = buffer_text(&profile->header.description);
    return text_starts(description, TEXT("desc: --")) ||
           text_starts(description, TEXT("desc: (none)"));
}

/*
 * Nothing tells of a cut between two snapshots, and a report has no room for the comment with which
 * an export says that it is a part. But Massif marks a peak once anything is freed, so a file that
 * falls and has no mark was cut before its peak, unless someone's editing lost the mark.
 */
static bool lacks_its_peak(const msprint_profile *profile)
{
    return is_massifs(profile) && heap_ever_falls(profile) &&
           !snapshots_marked(profile->snapshots, profile->snapshot_count);
}

msprint_error *validate_profile(struct selection *selection)
{
    const msprint_profile *profile = selection->profile;
    /* Any caveat counts against it, but for a filter, which leaves the totals whole. */
    unsigned caveats = profile->provenance.caveats & ~(unsigned)CAVEAT_FILTERED;
    if (caveats & CAVEAT_UNDERCOUNT)
        return error_create(ERROR_REFUSED, "its source left out some of the memory, and the true "
                                           "figures are higher, " NO_PASS);
    if (caveats & CAVEAT_FRAGMENT)
        return error_create(ERROR_REFUSED, "this is only a piece of a report, and the run's true "
                                           "peak is unknown, " NO_PASS);
    if (caveats)
        return error_create(
            ERROR_REFUSED, "the profile may be cut short%s, and its true peak is unknown, " NO_PASS,
            caveats & CAVEAT_SALVAGED ? " (it was made or read with --salvage)"
            : caveats & CAVEAT_WINDOW ? " (it was made with --from or --to)"
                                      : "");
    /* Massif counts from 0, and a script that writes its format may count from 1. */
    if (profile->snapshots[0].number > 1)
        return error_create(ERROR_REFUSED,
                            "the profile starts at snapshot %" PRIu64
                            ", and its true peak may lie before that, " NO_PASS,
                            profile->snapshots[0].number);
    if (!lacks_its_peak(profile))
        return NULL;
    return warnings_add(&selection->warnings, profile_name(profile),
                        "this may be only the start of a run: its heap falls, yet it "
                        "lacks the peak that Massif would mark");
}

static msprint_error *validate_trees(const struct selection *selection, enum metric metric)
{
    const struct provenance *provenance = &selection->profile->provenance;
    bool needs_all = metric == METRIC_GROWTH || metric == METRIC_OWNER;
    const char *cause = NULL;
    if (provenance->caveats & CAVEAT_FILTERED)
        cause = "its trees were filtered";
    else if (needs_all && provenance->alters_stacks)
        cause = "its stacks were cut by --alloc-fn, or are in doubt after pasting";
    else if (needs_all && provenance->omits_trees)
        cause = "some of its trees were left out with --trees";
    else if (metric == METRIC_GROWTH && !selection_has_timeline(selection))
        cause = "it has no timeline, and too few trees to tell what grows";
    return cause ? error_create(ERROR_REFUSED, "%s, so --max-%s cannot pass", cause,
                                metric_name(metric))
                 : NULL;
}

/* A program may need only stack, but Massif is also blind to the heap of a static one. */
static msprint_error *validate_without_heap(struct selection *selection, enum metric metric)
{
    bool is_by_choice =
        text_equals(header_option(&selection->profile->header, TEXT("--heap=")), TEXT("no"));
    if (metric != METRIC_TOTAL && metric != METRIC_FINAL)
        return error_create(ERROR_REFUSED, "no heap was measured, so --max-%s cannot pass: %s",
                            metric_name(metric),
                            is_by_choice ? "Massif ran with --heap=no" : ADVICE_FOR_NO_HEAP);
    return is_by_choice ? NULL
                        : warnings_add(&selection->warnings, profile_name(selection->profile),
                                       "--max-%s is held to the stack alone: " ADVICE_FOR_NO_HEAP,
                                       metric_name(metric));
}

msprint_error *validate_figure(struct selection *selection, enum metric metric)
{
    const char *name = profile_name(selection->profile);
    enum measure measure = selection->provenance.measure;
    if (measure == MEASURE_ALLOCATED && selection->options.count == COUNT_BYTES)
        return error_create(ERROR_REFUSED, "the bytes are %s, so --max-%s cannot pass",
                            measure_meaning(measure), metric_name(metric));
    struct summary summary = summary_of(selection);
    if (!summary.values[METRIC_TOTAL])
        return error_create(ERROR_REFUSED,
                            "every snapshot is zero, " NO_PASS ": " ADVICE_FOR_NO_HEAP);
    if (!summary.values[METRIC_HEAP] && metric != METRIC_STACKS)
        TRY(validate_without_heap(selection, metric));
    if (metric_needs_trees(metric))
        return validate_trees(selection, metric);
    if (metric == METRIC_STACKS && !summary.values[METRIC_STACKS])
        return warnings_add(&selection->warnings, name,
                            "no stack was measured, so --max-stacks cannot fail; run Massif with "
                            "--stacks=yes");
    if (metric != METRIC_FINAL && measure <= MEASURE_PAGES && summary.snapshot_count == 1)
        return warnings_add(&selection->warnings, name,
                            "--max-%s is held to one snapshot, which need not be the run's peak",
                            metric_name(metric));
    if (metric != METRIC_FINAL && selection->provenance.is_sampled)
        return warnings_add(&selection->warnings, name,
                            "--max-%s is held to snapshots that were taken from outside, which may "
                            "have missed the run's peak",
                            metric_name(metric));
    return NULL;
}

uint64_t validate_recorded_threshold(const msprint_profile *profile)
{
    enum { MASSIFS_DEFAULT = 100 };
    struct text given = header_option(&profile->header, TEXT("--threshold="));
    uint64_t hundredths;
    return number_take_real(&given, 2, &hundredths) == NUMBER_OK ? hundredths
           : is_massifs(profile)                                 ? MASSIFS_DEFAULT
                                                                 : 0;
}

/* An export's lumps read as Massif's own do, but for their threshold. */
bool validate_lump_is_later(const struct frame *lump, uint64_t recorded_threshold)
{
    return (lump->threshold != NO_THRESHOLD && lump->threshold > recorded_threshold) ||
           text_contains(lump->label, TEXT("ms_print's"));
}

msprint_error *validate_pass(struct selection *selection, const struct limit *limit,
                             const struct figure *figure, uint64_t most)
{
    /* Massif's trees hold the whole heap, so this tells of a filter whose comment was lost. */
    if (figure->missing &&
        number_add_saturating(figure->value_with_later_lumps, figure->missing) > most)
        return error_create(ERROR_REFUSED,
                            "a tree lacks %s %s of its snapshot, as after a filter, so "
                            "--max-%s cannot pass; check the file that Massif wrote",
                            number_grouped(figure->missing).string,
                            limit->metric == METRIC_ALLOCATIONS ? "allocations" : "B",
                            metric_name(limit->metric));
    if (figure->value_with_later_lumps > most)
        return error_create(ERROR_REFUSED,
                            "a report's or an export's threshold%s hides up to %s B of a tree, so "
                            "--max-%s cannot pass; check the file that Massif wrote",
                            selection->profile->frames.has_cut_names ? ", or a name cut at '#',"
                                                                     : "",
                            number_grouped(figure->value_with_later_lumps - figure->value).string,
                            metric_name(limit->metric));
    /* Nearly every profile has lumps, so those that are small beside the figure go untold. */
    if (figure->value_with_lumps <= most ||
        figure->value_with_lumps - figure->value <= figure->value)
        return NULL;
    return warnings_add(
        &selection->warnings, profile_name(selection->profile),
        "up to %s B more of '%s' may lie in lumps; a lower --threshold for Massif would tell",
        number_grouped(figure->value_with_lumps - figure->value).string, limit->expression);
}

static struct text program_of(const struct run *run)
{
    return path_base_name(text_before(text_trim(buffer_text(&run->command)), ' '));
}

msprint_error *validate_baseline(const struct run *baseline, const struct run *run,
                                 struct warnings *warnings)
{
    const char *name = buffer_string(&run->name);
    if (baseline->measure != run->measure)
        return error_create(ERROR_REFUSED,
                            "it and its baseline measure different things, " NO_PASS
                            ": this is %s; %s is %s",
                            measure_meaning(run->measure), buffer_string(&baseline->name),
                            measure_meaning(baseline->measure));
    if (name[run->path_length] && strcmp(name, buffer_string(&baseline->name)) == 0)
        TRY(warnings_add(warnings, name,
                         "this is its own baseline; of two --member options, the first is the "
                         "baseline's"));
    const uint64_t *old = baseline->summary.values;
    const uint64_t *new = run->summary.values;
    if (new[METRIC_TOTAL] < old[METRIC_TOTAL] / 10 + (old[METRIC_TOTAL] % 10 != 0))
        TRY(warnings_add(warnings, name,
                         "this may be the wrong run: its peak fell by over nine tenths from the "
                         "baseline's, from %s B to %s B; did the program end early?",
                         number_grouped(old[METRIC_TOTAL]).string,
                         number_grouped(new[METRIC_TOTAL]).string));
    struct text was = program_of(baseline);
    struct text is = program_of(run);
    if (was.length && is.length && !text_equals(was, is))
        TRY(warnings_add(warnings, name,
                         "this may be the wrong run: its program is '%.*s', and the baseline's is "
                         "'%.*s'",
                         TEXT_ARGS(is), TEXT_ARGS(was)));
    if (baseline->has_no_timeline != run->has_no_timeline)
        TRY(warnings_add(warnings, name,
                         "it and its baseline are from different tools, and DHAT's totals hold no "
                         "overhead; only the heap compares"));
    if (old[METRIC_STACKS] && !new[METRIC_STACKS])
        TRY(warnings_add(warnings, name,
                         "the baseline's totals hold stack, and these do not; run Massif with "
                         "--stacks=yes for both"));
    return NULL;
}
