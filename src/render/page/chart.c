#include "render/page/chart.h"

#include <inttypes.h>

/* Okabe and Ito's palette, which colour-blind readers can tell apart, with light beside dark. */
static const char *const owner_colors[BAND_OTHER] = {
    "#0072b2", "#e69f00", "#009e73", "#f0e442", "#d55e00", "#56b4e9", "#cc79a7",
};

static const char *const quantities[] = {
    [MEASURE_HEAP] = "Memory",
    [MEASURE_PAGES] = "Address space",
    [MEASURE_MEMPROF] = "Upper bound on heap",
    [MEASURE_MAPPED] = "Address space",
    [MEASURE_RESIDENT] = "Resident memory",
};

static struct chart_band plain_band(const char *name, const char *color)
{
    return (struct chart_band){SYMBOL_NAMED(name), color, false};
}

static void name_bands(struct chart *chart, const struct owner_series *series)
{
    const struct bands *timeline = &chart->timeline;
    struct chart_band *bands = chart->bands;
    for (size_t band = 0; band < BAND_OTHER; band++) {
        bands[band] = plain_band("", owner_colors[band]);
        if (band < timeline->owner_count)
            bands[band].owner = series->symbols[timeline->owners[band]];
    }
    for (size_t i = 0; i < timeline->growth.count; i++)
        bands[bands_of_owner(timeline, timeline->growth.rows[i].number)].grows = true;
    const char *whole = series->selection->provenance.measure == MEASURE_HEAP ? "heap" : "memory";
    bands[BAND_OTHER] = plain_band("other owners, and unattributed", "#858585");
    bands[BAND_FILTERED] = plain_band("filtered out", "#e2e2e2");
    bands[BAND_UNKNOWN] = series->selection->tree_count
                              ? plain_band("not covered by a tree", "#c3ccd6")
                              : plain_band(whole, owner_colors[0]);
    bands[BAND_EXTRA] = plain_band("allocator overhead", "#4d4d4d");
    bands[BAND_STACKS] = plain_band("stacks", "#5e3c99");
}

static msprint_error *note_trees(struct chart *chart, const struct selection *selection)
{
    const struct bands *timeline = &chart->timeline;
    if (!snapshot_total(timeline->peak->snapshot))
        return warnings_add(&chart->notes, "",
                            "Every snapshot is empty. Massif sees no allocation in a program that "
                            "is linked statically.");
    if (!selection->tree_count)
        return warnings_add(&chart->notes, "",
                            "No snapshot has a tree, so the bytes have no owners. Run Massif with "
                            "--detailed-freq=1.");
    if (timeline->peak->tree)
        return NULL;
    return warnings_add(&chart->notes, "",
                        "The peak has no tree, so owners are given for snapshot %" PRIu64 " (%s).",
                        timeline->chosen->snapshot->number,
                        number_size(snapshot_total(timeline->chosen->snapshot)).string);
}

static msprint_error *add_notes(struct chart *chart, const struct selection *selection)
{
    struct warnings *notes = &chart->notes;
    TRY(provenance_write_sentences(&selection->provenance, notes));
    TRY(note_trees(chart, selection));
    if (chart->timeline.point_count < selection->snapshot_count)
        TRY(warnings_add(notes, "",
                         "Of %s snapshots, %s are drawn: the highest and lowest of each stretch.",
                         number_grouped(selection->snapshot_count).string,
                         number_grouped(chart->timeline.point_count).string));
    return NULL;
}

msprint_error *chart_init(struct chart *chart, const struct export_request *request,
                          double threshold)
{
    struct selection *selection = request->selection;
    const struct bands *timeline = &chart->timeline;
    *chart = (struct chart){.quantity = quantities[selection->provenance.measure]};
    TRY(owner_series_init(&chart->series, selection, request->rules));
    TRY(bands_init(&chart->timeline, &chart->series,
                   request->tree ? selection_detailed(selection, &request->tree->snapshot) : NULL,
                   threshold));
    name_bands(chart, &chart->series);
    chart->bytes = axis_of_bytes(snapshot_total(timeline->peak->snapshot));
    chart->time = axis_of_time(timeline->points[0].snapshot->time,
                               timeline->points[timeline->point_count - 1].snapshot->time,
                               selection->profile->header.time_unit);
    return add_notes(chart, selection);
}

void chart_deinit(struct chart *chart)
{
    bands_deinit(&chart->timeline);
    owner_series_deinit(&chart->series);
    warnings_deinit(&chart->notes);
}
