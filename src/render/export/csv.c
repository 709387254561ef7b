#include "render/formats.h"
#include "render/sheet.h"

enum { NUMBER, TIME, TOTAL, HEAP, EXTRA, STACKS, KIND, TIME_UNIT, MEASURE, COUNT, TREE_BYTES };

static const struct sheet_column columns[] = {
    {.cell = NUMBER, .key = "number"},
    {.cell = TIME, .key = "time"},
    {.cell = TOTAL, .key = "total"},
    {.cell = HEAP, .key = "heap"},
    {.cell = EXTRA, .key = "extra"},
    {.cell = STACKS, .key = "stacks"},
    {.cell = KIND, .key = "kind"},
    {.cell = TIME_UNIT, .key = "time_unit"},
    {.cell = MEASURE, .key = "measure"},
    {.cell = COUNT, .key = "count"},
    {.cell = TREE_BYTES, .key = "tree_bytes"},
};

static msprint_error *write_csv(const struct export_request *request, struct writer *out)
{
    const struct selection *selection = request->selection;
    struct view *view = request->views[NEW];
    TRY(view_read_all(view));
    struct sheet sheet = sheet_begin_csv(out, SHEET_COLUMNS(columns));
    for (size_t i = 0; i < selection->snapshot_count; i++) {
        const struct snapshot *snapshot = &selection->snapshots[i];
        sheet_number(&sheet, NUMBER, snapshot->number);
        sheet_number(&sheet, TIME, snapshot->time);
        sheet_number(&sheet, TOTAL, snapshot_total(snapshot));
        sheet_number(&sheet, HEAP, snapshot->heap);
        sheet_number(&sheet, EXTRA, snapshot->extra);
        sheet_number(&sheet, STACKS, snapshot->stacks);
        sheet_text(&sheet, KIND, snapshot_kind_name((enum snapshot_kind)snapshot->kind));
        sheet_string(&sheet, TIME_UNIT, time_unit_name(selection->profile->header.time_unit));
        sheet_string(&sheet, MEASURE,
                     snapshot->is_tally ? "tally" : measure_key(selection->provenance.measure));
        sheet_string(&sheet, COUNT, count_words(selection->options.count)->key);
        const struct snapshot *detailed = selection_detailed(selection, snapshot);
        if (detailed)
            sheet_number(&sheet, TREE_BYTES,
                         view->trees[detailed - selection->detailed].totals[COUNT_BYTES]);
        sheet_row(&sheet);
    }
    sheet_end(&sheet);
    return NULL;
}

const struct export_format export_csv = {
    .name = "csv",
    .endings = ".csv",
    .purpose = "the table of snapshots",
    .unused = "at by own innermost full-names threshold alloc-fn show-command",
    .content = CONTENT_TABLE,
    .write = write_csv,
};
