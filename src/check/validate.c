#include "check/validate.h"

#include <inttypes.h>

#define NO_PASS "so no budget can pass"

static msprint_error *cannot_pass(const char *cause, enum metric metric, const char *cure)
{
    return error_create(ERROR_REFUSED, "%s, so --max-%s cannot pass; %s", cause,
                        metric_name(metric), cure);
}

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
 * Nothing marks a cut between two snapshots. But Massif marks a peak once anything is freed, so a
 * file whose heap falls and that has no mark was cut before its peak.
 */
static bool lacks_its_peak(const msprint_profile *profile)
{
    return is_massifs(profile) && !profile->provenance.is_sampled && heap_ever_falls(profile) &&
           !snapshots_marked(profile->snapshots, profile->snapshot_count);
}

msprint_error *validate_profile(const struct selection *selection)
{
    const msprint_profile *profile = selection->profile;
    /* Any caveat counts against it, but for a filter, which leaves the totals whole. */
    unsigned caveats = profile->provenance.caveats & ~(unsigned)CAVEAT_FILTERED;
    if (caveats & CAVEAT_UNDERCOUNT)
        return error_create(ERROR_REFUSED, "its source left out some of the memory, and the true "
                                           "figures are higher, " NO_PASS);
    if (caveats & CAVEAT_UNMEASURED)
        return error_create(ERROR_REFUSED,
                            "%s'%s' could not be measured, " NO_PASS ": mend what 'msprint run' "
                            "reported, or leave that process out with --program=RE",
                            profile_peak(profile) ? "a process in the run of " : "",
                            buffer_string(&profile->header.command));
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
    return error_create(ERROR_REFUSED, "this is only the start of a run, " NO_PASS
                                       ": its heap falls, yet it lacks "
                                       "the peak that Massif would mark; check the whole file");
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
    else if (metric == METRIC_OWNER && provenance->lacks_inlined)
        cause = "Valgrind lost its inlined frames (build with -gdwarf-4)";
    else if (needs_all && provenance->omits_trees)
        cause = "some of its trees were left out with --trees";
    else if (metric == METRIC_GROWTH && !selection_has_timeline(selection))
        cause = "it has no timeline, and too few trees to tell what grows";
    return cause ? error_create(ERROR_REFUSED, "%s, so --max-%s cannot pass", cause,
                                metric_name(metric))
                 : NULL;
}

/* A program may need only stack. A static one, whose heap Massif cannot see, looks the same. */
static msprint_error *validate_without_heap(const struct selection *selection, enum metric metric)
{
    bool is_by_choice =
        text_equals(header_option(&selection->profile->header, TEXT("--heap=")), TEXT("no"));
    if (metric == METRIC_TOTAL || metric == METRIC_FINAL)
        return NULL;
    return error_create(ERROR_REFUSED, "no heap was measured, so --max-%s cannot pass: %s",
                        metric_name(metric),
                        is_by_choice ? "Massif ran with --heap=no" : ADVICE_FOR_NO_HEAP);
}

/* As vgdb writes, and --xtree-memory. */
static bool is_one_moment(const msprint_profile *profile)
{
    if (profile->snapshot_count > 1)
        return profile->snapshots[1].is_tally;
    return is_massifs(profile) && profile->snapshots->kind != SNAPSHOT_MARKED;
}

msprint_error *validate_figure(const struct selection *selection, enum metric metric)
{
    enum measure measure = selection->provenance.measure;
    if (measure == MEASURE_ALLOCATED && selection->options.count == COUNT_BYTES)
        return error_create(ERROR_REFUSED, "the bytes are %s, so --max-%s cannot pass",
                            measure_meaning(measure), metric_name(metric));
    struct summary summary = summary_of(selection);
    bool is_truly_zero = selection->provenance.never_allocates;
    if (!summary.values[METRIC_TOTAL] && !is_truly_zero)
        return error_create(ERROR_REFUSED,
                            "every snapshot is zero, " NO_PASS ": " ADVICE_FOR_NO_HEAP);
    if (!summary.values[METRIC_HEAP] && !is_truly_zero && metric != METRIC_STACKS)
        TRY(validate_without_heap(selection, metric));
    if (metric_needs_trees(metric))
        return validate_trees(selection, metric);
    if (metric == METRIC_STACKS && !summary.values[METRIC_STACKS])
        return cannot_pass("no stack was measured", metric, "run Massif with --stacks=yes");
    if (metric == METRIC_FINAL ||
        !(selection->provenance.is_sampled || is_one_moment(selection->profile)))
        return NULL;
    return cannot_pass(selection->provenance.is_sampled
                           ? "the snapshots were taken from outside, and the run's peak is unknown"
                           : "this is one snapshot, and the run's peak is unknown",
                       metric, "use --max-final, or check the profile that Massif writes at exit");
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

msprint_error *validate_pass(const struct limit *limit, const struct figure *figure, uint64_t most)
{
    static const struct {
        const char *cause;
        const char *cure;
    } words[BLIND_SPOTS] = {
        [BLIND_LATER_LUMPS] = {"a report's or an export's threshold, or a name cut at '#', hides",
                               "check the file that Massif wrote"},
        [BLIND_MISSING] = {"a tree lacks part of its snapshot, as after a filter, and may hide",
                           "check the file that Massif wrote"},
        [BLIND_LUMPS] =
            {"stacks below Massif's threshold may hide",
             "give Massif a lower one, such as --threshold=0.01 (to run, as a --valgrind-arg)"},
        [BLIND_NO_TREE] = {"snapshots with no tree may hide",
                           "record with 'msprint run', or give Massif --detailed-freq=1"},
    };
    for (size_t spot = 0; spot < BLIND_SPOTS; spot++)
        if (figure->bounds[spot] > most)
            return error_create(
                ERROR_REFUSED, "%s up to %s %s more, so --max-%s%s%s cannot pass; %s",
                words[spot].cause, number_grouped(figure->bounds[spot] - figure->value).string,
                limit->metric == METRIC_ALLOCATIONS ? "allocations" : "B",
                metric_name(limit->metric), limit->expression ? "=" : "",
                limit->expression ? limit->expression : "", words[spot].cure);
    return NULL;
}

msprint_error *validate_baseline(const struct run *baseline, const struct run *run)
{
    const char *name = buffer_string(&run->name);
    if (baseline->measure != run->measure)
        return error_create(ERROR_REFUSED,
                            "it and its baseline measure different things, " NO_PASS
                            ": this is %s; %s is %s",
                            measure_meaning(run->measure), buffer_string(&baseline->name),
                            measure_meaning(baseline->measure));
    if (name[run->path_length] && strcmp(name, buffer_string(&baseline->name)) == 0)
        return error_create(ERROR_REFUSED,
                            "this is its own baseline, " NO_PASS
                            "; of two --member options, the first is the baseline's");
    return NULL;
}

msprint_error *validate_rise(const struct run *baseline, const struct run *run, enum metric metric)
{
    const uint64_t *old = baseline->summary.values;
    const uint64_t *new = run->summary.values;
    if (!run->is_lesser &&
        new[METRIC_TOTAL] < old[METRIC_TOTAL] / 10 + (old[METRIC_TOTAL] % 10 != 0))
        return error_create(
            ERROR_REFUSED,
            "its peak fell by over nine tenths from the baseline's, from %s B to %s "
            "B, so no rise can pass: did the program end early? If the fall is "
            "real, make this the baseline",
            number_grouped(old[METRIC_TOTAL]).string, number_grouped(new[METRIC_TOTAL]).string);
    if (metric != METRIC_TOTAL && metric != METRIC_FINAL)
        return NULL;
    if (baseline->has_no_timeline != run->has_no_timeline)
        return cannot_pass(
            "it and its baseline are from different tools, and DHAT's totals hold no overhead",
            metric, "use --max-heap");
    if (old[METRIC_STACKS] && !new[METRIC_STACKS])
        return cannot_pass("the baseline's totals hold stack, and these do not", metric,
                           "run Massif with --stacks=yes for both");
    if (old[METRIC_HEAP] && !new[METRIC_HEAP] && !run->is_lesser)
        return cannot_pass("the baseline's totals hold heap, and these do not", metric,
                           "Massif cannot see that of a static program");
    if (metric == METRIC_FINAL && baseline->ends_at_exit != run->ends_at_exit && !run->is_window)
        return cannot_pass("only one of it and its baseline ends with the heap at exit", metric,
                           "record both with 'msprint run'");
    return NULL;
}
