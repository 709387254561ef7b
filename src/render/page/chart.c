#include "render/page/chart.h"

#include <inttypes.h>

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

static void name_bands(struct chart *chart, const struct selection *selection)
{
    struct chart_band *bands = chart->legend;
    for (size_t band = 0; band < BAND_OTHER; band++) {
        const struct band_owner *owner = chart->bands.by_band[band];
        bands[band] = owner ? (struct chart_band){owner->symbol, owner_colors[band], owner->grows}
                            : plain_band("", owner_colors[band]);
    }
    bands[BAND_OTHER] = plain_band("other owners, and unattributed", "#858585");
    bands[BAND_FILTERED] = plain_band("filtered out", "#e2e2e2");
    bands[BAND_UNKNOWN] = selection->tree_count ? plain_band("not covered by a tree", "#c3ccd6")
                                                : plain_band(chart->whole, owner_colors[0]);
    bands[BAND_EXTRA] = plain_band("allocator overhead", "#4d4d4d");
    bands[BAND_STACKS] = plain_band("stack", "#5e3c99");
}

static msprint_error *note_trees(struct chart *chart, const struct timeline *timeline,
                                 struct warnings *notes)
{
    const struct selection *selection = timeline->view->selection;
    if (!snapshot_total(timeline->peak->snapshot) && selection->options.count == COUNT_BYTES)
        return warnings_add(notes, "", "Every %s is empty: %s", chart_noun(timeline),
                            selection_advice_for_trees(selection));
    if (!selection->tree_count)
        return warnings_add(notes, "", "No %s has a tree, so the bytes have no owners: %s.",
                            chart_noun(timeline), selection_advice_for_trees(selection));
    if (timeline->peak->tree)
        return NULL;
    struct buffer name = {0};
    chart_name_point(chart, timeline, timeline->chosen, &name);
    msprint_error *error = buffer_check(&name);
    if (!error)
        error = warnings_add(
            notes, "", "The peak has no tree, so owners are given for %s (%s).",
            buffer_string(&name),
            count_briefly(chart->count, snapshot_total(timeline->chosen->snapshot)).string);
    buffer_deinit(&name);
    return error;
}

static msprint_error *note_side(struct chart *chart, const struct timeline *timeline,
                                struct warnings *notes)
{
    const struct selection *selection = timeline->view->selection;
    TRY(provenance_write_sentences(&selection->provenance, notes));
    TRY(note_trees(chart, timeline, notes));
    if (timeline->point_count < selection->snapshot_count)
        TRY(warnings_add(notes, "",
                         "Of %s %ss, %s are drawn: the highest and lowest of each stretch.",
                         number_grouped(selection->snapshot_count).string, chart_noun(timeline),
                         number_grouped(timeline->point_count).string));
    return NULL;
}

static msprint_error *add_notes(struct chart *chart)
{
    TRY(note_side(chart, &chart->bands.sides[NEW], &chart->notes));
    if (chart->bands.first_side == NEW)
        return NULL;
    struct warnings old = {0};
    msprint_error *error = note_side(chart, &chart->bands.sides[OLD], &old);
    for (const char *each = NULL; !error && (each = warnings_next(&old, each));)
        error = warnings_add(&chart->notes, "Baseline", "%s", each);
    warnings_deinit(&old);
    return error;
}

static msprint_error *find_folders(struct folders *folders, const struct export_request *request)
{
    for (enum side side = OLD; side < SIDES; side++)
        if (request->views[side])
            TRY(folders_add_view(folders, request->views[side]));
    for (size_t i = 0; i < request->operand_count; i++)
        TRY(folders_add_operand(folders, request->operands[i]));
    return request->baseline ? folders_add_operand(folders, request->baseline) : NULL;
}

static struct text folder_of_runs(const msprint_profile *profile)
{
    struct text folder = profile_run_name(profile, profile->snapshots);
    for (size_t i = 0; i < profile->snapshot_count; i++)
        folder = path_shared_folder(folder, profile_run_name(profile, &profile->snapshots[i]));
    return folder;
}

msprint_error *chart_init(struct chart *chart, const struct export_request *request,
                          double threshold)
{
    *chart = (struct chart){0};
    choose_words(chart, request->selection);
    TRY(bands_init(&chart->bands, request->views, request->trees, threshold));
    name_bands(chart, request->selection);
    TRY(find_folders(&chart->folders, request));
    chart->run_folder_length = folder_of_runs(request->selection->profile).length;
    return add_notes(chart);
}

void chart_deinit(struct chart *chart)
{
    bands_deinit(&chart->bands);
    warnings_deinit(&chart->notes);
    folders_deinit(&chart->folders);
    buffer_deinit(&chart->shown);
}

struct text chart_show(struct chart *chart, struct text text)
{
    if (text_before(text, '/').length == text.length)
        return text;
    buffer_truncate(&chart->shown, 0);
    buffer_append_text(&chart->shown, text);
    folders_strip(&chart->folders, &chart->shown);
    return buffer_text(&chart->shown);
}

msprint_error *chart_check(const struct chart *chart)
{
    return buffer_check(&chart->shown);
}

/* Runs may differ only in their folders, so those stay, unless they have none in common. */
struct text chart_run_name(struct chart *chart, const struct snapshot *snapshot)
{
    struct text name = profile_run_name(chart->bands.sides[NEW].view->selection->profile, snapshot);
    if (text_starts(name, TEXT("/")) && chart->run_folder_length <= 1)
        return chart_show(chart, name);
    return text_from(name, chart->run_folder_length);
}

const char *chart_noun(const struct timeline *timeline)
{
    return timeline_is_of_runs(timeline) ? "run" : "snapshot";
}

void chart_name_point(struct chart *chart, const struct timeline *timeline,
                      const struct point *point, struct buffer *out)
{
    buffer_format(out, "%s ", chart_noun(timeline));
    if (timeline_is_of_runs(timeline))
        buffer_append_printable(out, chart_run_name(chart, point->snapshot));
    else
        buffer_format(out, "%" PRIu64, point->snapshot->number);
}
