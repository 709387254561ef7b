#include "render/answers/parts.h"

#include <inttypes.h>

struct result {
    const struct run *run;
    enum metric metric;
    uint64_t value;
    uint64_t limit;
    bool is_ok;
    const struct blame *blame; /* NULL if no owners are known */
};

/* Steps through each limit of each run. Start with *cursor at 0. */
static bool next_result(const struct runs *runs, const struct budget *budget, size_t *cursor,
                        struct result *result)
{
    while (*cursor < runs->count * METRIC_COUNT && !budget->is_limited[*cursor % METRIC_COUNT])
        ++*cursor;
    if (*cursor == runs->count * METRIC_COUNT)
        return false;
    const struct run *run = &runs->list[*cursor / METRIC_COUNT];
    enum metric metric = (enum metric)((*cursor)++ % METRIC_COUNT);
    bool has_blame = run->blames && run->blames[metric].is_known;
    *result = (struct result){run,
                              metric,
                              run->summary.values[metric],
                              budget->limits[metric],
                              !budget_is_broken(budget, &run->summary, metric),
                              has_blame ? &run->blames[metric] : NULL};
    return true;
}

static void write_rows(struct rows rows, const struct runs *runs, const struct budget *budget)
{
    static const char *const owner_fields[] = {CHANGE_COLUMNS, NULL};
    struct result result;
    for (size_t cursor = 0; next_result(runs, budget, &cursor, &result);) {
        struct numeral baseline = number_plain(budget->baseline[result.metric]);
        rows_text(&rows, buffer_text(&result.run->name));
        rows_text(&rows, text_of(metric_name(result.metric)));
        rows_number(&rows, result.value);
        rows_number(&rows, result.limit);
        rows_literal(&rows, result.is_ok ? "true" : "false");
        rows_literal(&rows, budget->has_baseline ? baseline.string : NULL);
        rows_text(&rows, text_of(measure_key(result.run->measure)));
        struct numeral blamed = number_plain(result.blame ? result.blame->snapshot.number : 0);
        if (rows.json) {
            json_literal(rows.json, "owners_snapshot", result.blame ? blamed.string : "null");
            answer_change_rows(rows_begin_json(rows.json, "owners", owner_fields),
                               result.blame ? result.blame->rows : NULL,
                               result.blame ? result.blame->count : 0);
        }
        rows_end_row(&rows);
    }
    rows_end(&rows);
}

static void write_blame(const struct answer *answer, const struct result *result, bool has_baseline)
{
    const struct table_style *style = &answer->style;
    const char *metric = metric_name(result->metric);
    const char *name = buffer_string(&result->run->name);
    writer_byte(answer->out, '\n');
    if (!result->blame || !result->blame->count) {
        table_paragraph(style, TONE_PLAIN, answer->out, "%s, %s: %s.", name, metric,
                        result->metric == METRIC_STACKS ? "Massif records no owners for stack"
                        : result->blame                 ? "no owner accounts for it"
                                        : "no snapshot has a tree, so the owners are unknown");
        return;
    }
    const struct snapshot *snapshot = &result->blame->snapshot;
    table_paragraph(style, TONE_STRONG, answer->out, "%s, %s: %s in snapshot %" PRIu64, name,
                    metric, has_baseline ? "owners that rose" : "the largest owners",
                    snapshot->number);
    uint64_t there = result->metric == METRIC_HEAP ? snapshot->heap : snapshot_total(snapshot);
    if (there != result->value)
        table_paragraph(style, TONE_PLAIN, answer->out,
                        "That is the nearest tree, of %s B; the snapshot over the limit has none.",
                        number_grouped(there).string);
    writer_repeat(answer->out, '\n', style->markdown);
    const struct column columns[] = {
        {has_baseline ? "RISE (B)" : "BYTES", COLUMN_FIGURE},
        {"OWNER", COLUMN_NAME},
        {"LOCATION", COLUMN_PATH},
        {0},
    };
    struct table table = table_begin(style, columns);
    for (size_t i = 0; i < result->blame->count; i++) {
        const struct change *row = &result->blame->rows[i];
        table_format(&table, TONE_PLAIN, "%s%s", has_baseline ? "+" : "",
                     number_grouped(change_size(row->bytes)).string);
        answer_owner_cells(&table, TONE_PLAIN, "", &row->owner);
    }
    table_end(&table, answer->out);
}

static void write_table(const struct answer *answer, const struct runs *runs,
                        const struct budget *budget)
{
    static const struct column columns[] = {
        {"RESULT", COLUMN_WORD},
        {"METRIC", COLUMN_WORD},
        {"VALUE (B)", COLUMN_FIGURE},
        {"LIMIT", COLUMN_FIGURE},
        {"OVER BY", COLUMN_FIGURE},
        {"FILE", COLUMN_PATH},
        {0},
    };
    struct table table = table_begin(&answer->style, columns);
    struct result result;
    for (size_t cursor = 0; next_result(runs, budget, &cursor, &result);) {
        struct numeral excess = number_grouped(result.value - result.limit);
        table_string(&table, result.is_ok ? TONE_GOOD : TONE_BAD, result.is_ok ? "ok" : "FAIL");
        table_string(&table, TONE_PLAIN, metric_name(result.metric));
        table_string(&table, TONE_PLAIN, number_grouped(result.value).string);
        table_string(&table, TONE_PLAIN, number_grouped(result.limit).string);
        table_string(&table, TONE_PLAIN, result.is_ok ? "" : excess.string);
        table_text(&table, TONE_PLAIN, buffer_text(&result.run->name));
    }
    table_end(&table, answer->out);
    for (size_t cursor = 0; next_result(runs, budget, &cursor, &result);)
        if (!result.is_ok)
            write_blame(answer, &result, budget->has_baseline);

    writer_byte(answer->out, '\n');
    answer_run_caveats(answer, runs->list, runs->count);
    bool is_broken = budget_is_broken_by_any(budget, runs);
    if (runs->failure_count)
        table_paragraph(&answer->style, TONE_BAD, answer->out, "%zu more could not be checked.",
                        runs->failure_count);
    if (is_broken || !runs->failure_count)
        table_paragraph(&answer->style, is_broken ? TONE_BAD : TONE_GOOD, answer->out, "%s",
                        is_broken ? "Over budget." : "Within budget.");
}

void answer_check(const struct answer *answer, const struct runs *runs, const struct budget *budget)
{
    static const char *const fields[] = {"file", "metric",   "value",   "limit",
                                         "ok",   "baseline", "measure", NULL};
    if (answer->layout == LAYOUT_CSV) {
        write_rows(rows_begin_csv(answer->out, fields), runs, budget);
    } else if (answer->layout == LAYOUT_JSON) {
        struct json json = {.out = answer->out};
        json_begin_document(&json);
        json_bool(&json, "ok", !runs->failure_count && !budget_is_broken_by_any(budget, runs));
        write_rows(rows_begin_json(&json, "results", fields), runs, budget);
        answer_errors(&json, runs);
        json_end_document(&json, answer->warnings);
    } else {
        write_table(answer, runs, budget);
    }
}
