#include "analyze/advice.h"

#include "base/number.h"

static bool has_heap(const msprint_profile *profile)
{
    for (size_t i = 0; i < profile->snapshot_count; i++)
        if (profile->snapshots[i].heap)
            return true;
    return false;
}

const char *advice_for_trees(const struct selection *selection)
{
    const msprint_profile *profile = selection->profile;
    enum measure measure = profile->provenance.measure;
    bool is_one_snapshot = profile->snapshot_count + profile->dropped_count == 1;
    if (text_equals(header_option(&profile->header, TEXT("--heap=")), TEXT("no")))
        return "Massif ran with --heap=no, and records no owners for stack";
    if (!has_heap(profile))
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

const char *advice_for_lumps(const msprint_profile *profile)
{
    enum { HUNDREDTHS = 2, ADVISED = 10 };
    struct text given = header_option(&profile->header, TEXT("--threshold="));
    uint64_t threshold;
    if (profile->provenance.report_threshold > 0)
        return "the report left them out; the profile that it was printed from may show more";
    if (profile->provenance.measure > MEASURE_PAGES ||
        (number_take_real(&given, HUNDREDTHS, &threshold) == NUMBER_OK && threshold <= ADVISED))
        return NULL;
    return "'msprint run', or Massif's --threshold=0.1, shows more of them";
}

#define STRIPPED                                                                                   \
    "frames named ??? are in stripped code: build it with -g, or install its debug symbols, and "  \
    "record again"

const char *advice_for_stripped_code(struct naming naming)
{
    return naming.grain == BY_ADDRESS ? STRIPPED : STRIPPED "; --by=address parts them";
}
