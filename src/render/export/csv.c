#include "render/formats.h"
#include "render/rows.h"

static msprint_error *write_csv(const struct export_request *request, struct writer *out)
{
    static const char *const columns[] = {"number",  "time",   "total", "heap",
                                          "extra",   "stacks", "kind",  "time_unit",
                                          "measure", "count",  NULL};
    const struct selection *selection = request->selection;
    struct rows rows = rows_begin_csv(out, columns);
    for (size_t i = 0; i < selection->snapshot_count; i++) {
        const struct snapshot *snapshot = &selection->snapshots[i];
        rows_number(&rows, snapshot->number);
        rows_number(&rows, snapshot->time);
        rows_number(&rows, snapshot_total(snapshot));
        rows_number(&rows, snapshot->heap);
        rows_number(&rows, snapshot->extra);
        rows_number(&rows, snapshot->stacks);
        rows_text(&rows, snapshot_kind_name((enum snapshot_kind)snapshot->kind));
        rows_text(&rows, text_of(time_unit_name(selection->profile->header.time_unit)));
        rows_text(&rows, text_of(snapshot->is_tally ? "tally"
                                                    : measure_key(selection->provenance.measure)));
        rows_text(&rows, text_of(count_words(selection->options.count)->key));
        rows_end_row(&rows);
    }
    rows_end(&rows);
    return NULL;
}

const struct export_format export_csv = {
    .name = "csv",
    .endings = ".csv",
    .purpose = "the table of snapshots",
    .unused = "at by own innermost full-names threshold alloc-fn focus ignore",
    .content = CONTENT_TABLE,
    .write = write_csv,
};
