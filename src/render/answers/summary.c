#include "render/answers/answer.h"
#include "render/answers/cells.h"
#include "render/answers/prose.h"

enum {
    CELL_PEAK,
    CELL_MOST_HEAP,
    CELL_MOST_STACKS,
    CELL_FINAL,
    CELL_OVER_TIME,
    CELL_PROFILE,
    CELL_COMMAND,
    CELL_TIME_UNIT,
    CELL_SNAPSHOTS,
    CELL_PEAK_SNAPSHOT,
    CELL_MARKED_SNAPSHOT,
    CELL_MEASURE,
    CELL_ENDS_AT_EXIT,
};

static const struct sheet_column columns[] = {
    {CELL_PROFILE, "file", "FILE", COLUMN_PATH},
    {CELL_COMMAND, "command", "COMMAND", COLUMN_NOTE},
    KEY_COLUMN(CELL_TIME_UNIT, "time_unit"),
    KEY_COLUMN(CELL_SNAPSHOTS, "snapshots"),
    FIGURE_COLUMN(CELL_PEAK, "peak_total", "PEAK (B)"),
    KEY_COLUMN(CELL_PEAK_SNAPSHOT, "peak_snapshot"),
    KEY_COLUMN(CELL_MARKED_SNAPSHOT, "marked_snapshot"),
    FIGURE_COLUMN(CELL_MOST_HEAP, "max_heap", "HEAP"),
    FIGURE_COLUMN(CELL_MOST_STACKS, "max_stacks", "STACK"),
    FIGURE_COLUMN(CELL_FINAL, "final_total", "FINAL"),
    KEY_COLUMN(CELL_MEASURE, "measure"),
    KEY_COLUMN(CELL_ENDS_AT_EXIT, "ends_at_exit"),
    {CELL_OVER_TIME, NULL, "OVER TIME", COLUMN_WORD},
};

static void add_run(struct sheet *sheet, const struct run *run)
{
    const struct summary *summary = &run->summary;
    sheet_number(sheet, CELL_PEAK, summary->values[METRIC_TOTAL]);
    sheet_tone(sheet, CELL_PEAK, TONE_STRONG);
    for (unsigned metric = METRIC_HEAP; metric < SUMMARY_METRICS; metric++) {
        unsigned cell = CELL_MOST_HEAP + metric - METRIC_HEAP;
        if (sheet->is_table)
            sheet_string(sheet, cell, number_size(summary->values[metric]).string);
        else
            sheet_number(sheet, cell, summary->values[metric]);
    }
    sheet_sparkline(sheet, CELL_OVER_TIME, summary->slices,
                    run->has_no_timeline ? 0 : SUMMARY_SLICES);
    sheet_text(sheet, CELL_PROFILE, buffer_text(&run->name));
    sheet_text(sheet, CELL_COMMAND, buffer_text(&run->command));
    sheet_tone(sheet, CELL_COMMAND, TONE_FAINT);
    sheet_string(sheet, CELL_TIME_UNIT, time_unit_name(run->time_unit));
    sheet_number(sheet, CELL_SNAPSHOTS, summary->snapshot_count);
    sheet_number(sheet, CELL_PEAK_SNAPSHOT, summary->peak_number);
    if (summary->has_mark)
        sheet_number(sheet, CELL_MARKED_SNAPSHOT, summary->marked_number);
    sheet_string(sheet, CELL_MEASURE, measure_key(run->measure));
    sheet_bool(sheet, CELL_ENDS_AT_EXIT, run->ends_at_exit);
    sheet_row(sheet);
}

void answer_summary(const struct answer *answer, const struct runs *runs)
{
    size_t shown = answer_shown(answer, runs->count);
    struct json json = {.out = answer->out};
    if (answer->layout == LAYOUT_JSON)
        json_begin_document(&json);
    struct sheet sheet = answer_sheet(answer, &json, "profiles", SHEET_COLUMNS(columns));
    for (size_t i = 0; i < shown; i++)
        add_run(&sheet, &runs->list[i]);
    sheet_end(&sheet);
    if (answer->layout == LAYOUT_JSON) {
        json_errors(&json, runs->failures, runs->failure_count);
        json_end_document(&json, answer->warnings);
    }
    if (!answer_is_for_people(answer))
        return;
    if (shown < runs->count)
        ANSWER_SAY(answer, TONE_FAINT, "... and %zu more, none above %s B; -n 0 shows them all",
                   runs->count - shown,
                   number_grouped(runs->list[shown].summary.values[METRIC_TOTAL]).string);
    prose_run_caveats(answer, runs->list, shown);
    writer_byte(answer->out, '\n');
    struct spread peaks = {0};
    for (size_t i = 0; i < runs->count; i++)
        spread_add(&peaks, runs->list[i].summary.values[METRIC_TOTAL]);
    prose_spread(answer, "Peaks", &peaks, "B");
    prose_final_note(answer, runs->list, shown);
    ANSWER_SAY(answer, TONE_FAINT, "Next: 'msprint top FILE' shows who owns a peak%s.",
               runs->count > 2 ? ", 'msprint diff' of them all when it rose" : "");
}
