#include "render/answers/parts.h"

static const char *const fields[] = {
    "file",          "command",         "time_unit", "snapshots",  "peak_total",
    "peak_snapshot", "marked_snapshot", "max_heap",  "max_stacks", "final_total",
    "measure",       "ends_at_exit",    NULL,
};

static void write_rows(struct rows rows, const struct run *runs, size_t count)
{
    for (const struct run *run = runs; run < runs + count; run++) {
        const struct summary *summary = &run->summary;
        struct numeral marked = number_plain(summary->marked_number);
        rows_text(&rows, buffer_text(&run->name));
        rows_text(&rows, buffer_text(&run->command));
        rows_text(&rows, text_of(time_unit_name(run->time_unit)));
        rows_number(&rows, summary->snapshot_count);
        rows_number(&rows, summary->values[METRIC_TOTAL]);
        rows_number(&rows, summary->peak_number);
        rows_literal(&rows, summary->has_mark ? marked.string : NULL);
        rows_number(&rows, summary->values[METRIC_HEAP]);
        rows_number(&rows, summary->values[METRIC_STACKS]);
        rows_number(&rows, summary->values[METRIC_FINAL]);
        rows_text(&rows, text_of(measure_key(run->measure)));
        rows_literal(&rows, run->ends_at_exit ? "true" : "false");
        rows_end_row(&rows);
    }
    rows_end(&rows);
}

static void write_table(const struct answer *answer, const struct runs *runs, size_t shown)
{
    static const struct column columns[] = {
        {"PEAK (B)", COLUMN_FIGURE}, {"HEAP", COLUMN_FIGURE},
        {"STACK", COLUMN_FIGURE},    {"FINAL", COLUMN_FIGURE},
        {"OVER TIME", COLUMN_WORD},  {"FILE", COLUMN_PATH},
        {"COMMAND", COLUMN_NOTE},    {0},
    };
    struct table table = table_begin(&answer->style, columns);
    for (const struct run *run = runs->list; run < runs->list + shown; run++) {
        const uint64_t *values = run->summary.values;
        table_string(&table, TONE_STRONG, number_grouped(values[METRIC_TOTAL]).string);
        for (size_t metric = METRIC_HEAP; metric < SUMMARY_METRICS; metric++)
            table_string(&table, TONE_PLAIN, number_size(values[metric]).string);
        table_sparkline(&table, run->summary.slices, run->has_no_timeline ? 0 : SUMMARY_SLICES);
        table_text(&table, TONE_PLAIN, buffer_text(&run->name));
        table_text(&table, TONE_FAINT, buffer_text(&run->command));
    }
    table_end(&table, answer->out);
    if (shown < runs->count)
        table_paragraph(&answer->style, TONE_FAINT, answer->out,
                        "... and %zu more, none above %s B; -n 0 shows them all",
                        runs->count - shown,
                        number_grouped(runs->list[shown].summary.values[METRIC_TOTAL]).string);
    answer_run_caveats(answer, runs->list, shown);
    writer_byte(answer->out, '\n');
    answer_final_note(answer, runs->list, shown);
    table_paragraph(&answer->style, TONE_FAINT, answer->out,
                    "Next: 'msprint top FILE' shows who owns a peak.");
}

void answer_summary(const struct answer *answer, const struct runs *runs)
{
    size_t shown = answer_shown(answer, runs->count);
    if (answer->layout == LAYOUT_CSV) {
        write_rows(rows_begin_csv(answer->out, fields), runs->list, shown);
    } else if (answer->layout == LAYOUT_JSON) {
        struct json json = {.out = answer->out};
        json_begin_document(&json);
        write_rows(rows_begin_json(&json, "profiles", fields), runs->list, shown);
        answer_errors(&json, runs);
        json_end_document(&json, answer->warnings);
    } else {
        write_table(answer, runs, shown);
    }
}
