#include "render/page/chart.h"

#include "analyze/advice.h"

#include <inttypes.h>
#include <stdlib.h>

/* Okabe and Ito's palette, which colour-blind readers can tell apart, with light beside dark. */
static const char *const owner_colors[BAND_OTHER] = {
    "#0072b2", "#e69f00", "#009e73", "#f0e442", "#d55e00", "#56b4e9", "#cc79a7",
};

static const char *const quantities[] = {
    [MEASURE_HEAP] = "Memory",
    [MEASURE_PAGES] = "Address space",
    [MEASURE_MEMPROF] = "Heap, as MemProf saw it",
    [MEASURE_MAPPED] = "Address space",
    [MEASURE_RESIDENT] = "Resident memory",
};

static const struct {
    const char *quantity;
    const char *whole;
} wordings[COUNT_KINDS] = {
    [COUNT_BYTES] = {NULL, "heap"},
    [COUNT_BLOCKS] = {"Live blocks", "live block count"},
    [COUNT_ALLOCATED_BYTES] = {"Allocated bytes", "allocated total"},
    [COUNT_ALLOCATED_BLOCKS] = {"Allocations", "allocation count"},
};

static struct chart_band plain_band(const char *name, const char *color)
{
    return (struct chart_band){SYMBOL_NAMED(name), color, false};
}

static void choose_words(struct chart *chart, const struct selection *selection)
{
    enum count count = export_count(selection);
    enum measure measure = selection->provenance.measure;
    bool is_heap = count != COUNT_BYTES || measure == MEASURE_HEAP || measure == MEASURE_MEMPROF;
    chart->quantity = count == COUNT_BYTES ? quantities[measure] : wordings[count].quantity;
    chart->whole = is_heap ? wordings[count].whole : "memory";
    chart->count = count;
    chart->is_cumulative = count == COUNT_ALLOCATED_BYTES || count == COUNT_ALLOCATED_BLOCKS;
}

static void name_bands(struct chart *chart)
{
    const struct chart_side *run = &chart->sides[NEW];
    struct chart_band *bands = chart->bands;
    for (size_t band = 0; band < BAND_OTHER; band++) {
        bands[band] = plain_band("", owner_colors[band]);
        for (const struct chart_side *side = &chart->sides[chart->first_side]; side <= run; side++)
            if (side->timeline.owners[band] != NO_OWNER)
                bands[band].owner = side->series.symbols[side->timeline.owners[band]];
    }
    for (size_t i = 0; i < run->timeline.growth.count; i++)
        bands[bands_of_owner(&run->timeline, run->timeline.growth.rows[i].number)].grows = true;
    bands[BAND_OTHER] = plain_band("other owners, and unattributed", "#858585");
    bands[BAND_FILTERED] = plain_band("filtered out", "#e2e2e2");
    bands[BAND_UNKNOWN] = run->series.selection->tree_count
                              ? plain_band("not covered by a tree", "#c3ccd6")
                              : plain_band(chart->whole, owner_colors[0]);
    bands[BAND_EXTRA] = plain_band("allocator overhead", "#4d4d4d");
    bands[BAND_STACKS] = plain_band("stack", "#5e3c99");
}

static msprint_error *note_trees(const struct chart *chart, const struct chart_side *side,
                                 struct warnings *notes)
{
    const struct bands *timeline = &side->timeline;
    const struct selection *selection = side->series.selection;
    if (!snapshot_total(timeline->peak->snapshot) && selection->options.count == COUNT_BYTES)
        return warnings_add(notes, "", "Every snapshot is empty: %s", advice_for_trees(selection));
    if (!selection->tree_count)
        return warnings_add(notes, "", "No snapshot has a tree, so the bytes have no owners: %s.",
                            advice_for_trees(selection));
    if (timeline->peak->tree)
        return NULL;
    return warnings_add(
        notes, "", "The peak has no tree, so owners are given for snapshot %" PRIu64 " (%s).",
        timeline->chosen->snapshot->number,
        count_briefly(chart->count, snapshot_total(timeline->chosen->snapshot)).string);
}

static msprint_error *note_side(const struct chart *chart, const struct chart_side *side,
                                struct warnings *notes)
{
    const struct selection *selection = side->series.selection;
    TRY(provenance_write_sentences(&selection->provenance, notes));
    TRY(note_trees(chart, side, notes));
    if (side->timeline.point_count < selection->snapshot_count)
        TRY(warnings_add(notes, "",
                         "Of %s snapshots, %s are drawn: the highest and lowest of each stretch.",
                         number_grouped(selection->snapshot_count).string,
                         number_grouped(side->timeline.point_count).string));
    return NULL;
}

static msprint_error *add_notes(struct chart *chart)
{
    TRY(note_side(chart, &chart->sides[NEW], &chart->notes));
    if (chart->first_side == NEW)
        return NULL;
    struct warnings old = {0};
    msprint_error *error = note_side(chart, &chart->sides[OLD], &old);
    for (const char *each = NULL; !error && (each = warnings_next(&old, each));)
        error = warnings_add(&chart->notes, "Baseline", "%s", each);
    warnings_deinit(&old);
    return error;
}

msprint_error *chart_init(struct chart *chart, const struct export_request *request,
                          double threshold)
{
    struct selection *const selections[SIDES] = {request->baseline, request->selection};
    const struct tree *const trees[SIDES] = {request->baseline_tree, request->tree};
    struct bands_side sides[SIDES] = {0};
    *chart = (struct chart){.first_side = request->baseline ? OLD : NEW};
    choose_words(chart, request->selection);
    for (enum side side = chart->first_side; side < SIDES; side++) {
        struct chart_side *own = &chart->sides[side];
        TRY(owner_series_init(&own->series, selections[side], request->rules));
        sides[side] = (struct bands_side){
            &own->timeline, &own->series,
            trees[side] ? selection_detailed(selections[side], &trees[side]->snapshot) : NULL};
    }
    if (request->baseline)
        TRY(bands_find_successors(sides[OLD].series, sides[NEW].series, &chart->successors));
    TRY(bands_init(sides, chart->successors, threshold));
    name_bands(chart);
    return add_notes(chart);
}

void chart_deinit(struct chart *chart)
{
    for (struct chart_side *side = chart->sides; side < chart->sides + SIDES; side++) {
        bands_deinit(&side->timeline);
        owner_series_deinit(&side->series);
    }
    free(chart->successors);
    warnings_deinit(&chart->notes);
}
