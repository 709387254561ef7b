#include "render/answers/parts.h"

/* A forge refuses a long comment, and standard error has them all. */
enum { MOST_MESSAGES = 20 };

/* One limit of one run. */
struct row {
    const struct run *run;
    const struct limit *limit;
    const struct result *result;
    const uint64_t *baseline; /* or NULL */
};

static struct row row_at(const struct runs *runs, const struct budget *budget, size_t index)
{
    const struct run *run = &runs->list[index / budget->count];
    size_t limit = index % budget->count;
    return (struct row){run, &budget->limits[limit], &run->results[limit],
                        run->baseline ? &run->baseline->results[limit].value : NULL};
}

static void write_json_owners(struct json *json, const struct runs *runs, struct row row)
{
    static const char *const fields[] = {CHANGE_COLUMNS, NULL};
    const struct blame *blame = row.result->blame;
    if (blame && row.limit->metric != METRIC_GROWTH)
        json_number(json, "owners_snapshot", blame->snapshot_number);
    else
        json_literal(json, "owners_snapshot", "null");
    struct rows rows = rows_begin_json(json, "owners", fields);
    for (size_t i = 0; blame && i < blame->count; i++) {
        struct change change = runs_unpack_change(runs, &blame->rows[i]);
        answer_change_fields(&rows, &change);
        rows_end_row(&rows);
    }
    rows_end(&rows);
}

static void write_rows(struct rows rows, const struct runs *runs, const struct budget *budget)
{
    for (size_t i = 0; i < runs->count * budget->count; i++) {
        struct row row = row_at(runs, budget, i);
        struct numeral most = number_plain(row.result->most);
        struct numeral baseline = number_plain(row.baseline ? *row.baseline : 0);
        rows_text(&rows, buffer_text(&row.run->name));
        rows_text(&rows, text_of(metric_name(row.limit->metric)));
        rows_number(&rows, row.result->value);
        rows_literal(&rows, row.result->is_limited ? most.string : NULL);
        rows_literal(&rows, result_is_over(row.result) ? "false" : "true");
        rows_literal(&rows, row.baseline ? baseline.string : NULL);
        rows_text(&rows, text_of(measure_key(row.run->measure)));
        rows_optional_text(&rows, text_of(row.limit->expression ? row.limit->expression : ""));
        rows_optional_text(&rows, row.baseline ? buffer_text(&row.run->baseline->name) : TEXT(""));
        rows_literal(&rows, row.run->ends_at_exit ? "true" : "false");
        rows_literal(&rows, row.run->is_window ? "true" : "false");
        if (rows.json)
            write_json_owners(rows.json, runs, row);
        rows_end_row(&rows);
    }
    rows_end(&rows);
}

/* The two strings that name a figure after its metric: " RE" for an owner's, else nothing. */
#define EXPRESSION_ARGS(limit)                                                                     \
    (limit)->expression ? " " : "", (limit)->expression ? (limit)->expression : ""

static void write_blamed_owners(const struct answer *answer, const struct runs *runs,
                                struct row row)
{
    bool is_of_blocks = row.limit->metric == METRIC_ALLOCATIONS;
    const char *rise = is_of_blocks ? "RISE" : "RISE (B)";
    const char *amount = is_of_blocks ? "BLOCKS" : "BYTES";
    const struct column columns[] = {
        {row.baseline ? rise : amount, COLUMN_FIGURE},
        {"OWNER", COLUMN_NAME},
        {"LOCATION", COLUMN_PATH},
        {"VIA", COLUMN_NOTE},
        {0},
    };
    struct table table = table_begin(&answer->style, columns);
    for (size_t i = 0; i < row.result->blame->count; i++) {
        struct change change = runs_unpack_change(runs, &row.result->blame->rows[i]);
        table_format(&table, TONE_PLAIN, "%s%s", row.baseline ? "+" : "",
                     number_grouped(change_size(change.bytes)).string);
        answer_owner_cells(&table, TONE_PLAIN, "", &change.owner);
        answer_via_cell(&table, change.via);
    }
    table_end(&table, answer->out);
}

static void write_blame(const struct answer *answer, const struct runs *runs, struct row row)
{
    const struct table_style *style = &answer->style;
    const struct blame *blame = row.result->blame;
    enum metric metric = row.limit->metric;
    const char *name = buffer_string(&row.run->name);
    writer_byte(answer->out, '\n');
    if (!blame || !blame->count) {
        table_paragraph(style, TONE_PLAIN, answer->out, "%s, %s%s%s: %s.", name,
                        metric_name(metric), EXPRESSION_ARGS(row.limit),
                        metric == METRIC_STACKS ? "Massif records no owners for stack"
                        : blame                 ? "no owner accounts for it"
                                : "no snapshot has a tree, so the owners are unknown");
        return;
    }
    bool is_of_moment = !metric_needs_trees(metric) || metric == METRIC_OWNER;
    struct numeral number = number_plain(blame->snapshot_number);
    table_paragraph(
        style, TONE_STRONG, answer->out, "%s, %s%s%s: %s %s%s", name, metric_name(metric),
        EXPRESSION_ARGS(row.limit), row.baseline ? "owners that rose" : "the largest owners",
        is_of_moment ? "in snapshot " : "over the run", is_of_moment ? number.string : "");
    if (blame->tree_value != row.result->value)
        table_paragraph(style, TONE_PLAIN, answer->out,
                        "That is the nearest tree, of %s B; the snapshot over the limit has none.",
                        number_grouped(blame->tree_value).string);
    writer_repeat(answer->out, '\n', style->markdown);
    write_blamed_owners(answer, runs, row);
}

/* "+9.2%", or the difference itself where a share would say nothing. */
static void add_change(struct table *table, uint64_t old, uint64_t new)
{
    const uint64_t values[SIDES] = {old, new};
    double percent = old ? 100 * (double)change_size(values) / (double)old : 0;
    if (old != new && (percent < 0.05 || percent >= 1e6))
        table_string(table, TONE_PLAIN, answer_change(values, true).string);
    else
        table_format(table, TONE_PLAIN, "%s%s%%", new < old ? "-" : "+",
                     number_fixed(percent, 1).string);
}

static void add_figure(struct table *table, bool is_known, uint64_t figure)
{
    table_string(table, TONE_PLAIN, is_known ? number_grouped(figure).string : "");
}

static void add_row(struct table *table, struct row row, bool shows_baseline)
{
    const struct result *result = row.result;
    if (result_is_over(result))
        table_string(table, TONE_BAD, "FAIL");
    else
        table_string(table, result->is_limited ? TONE_GOOD : TONE_FAINT,
                     result->is_limited ? "ok" : "new");
    table_format(table, TONE_PLAIN, "%s%s%s", metric_name(row.limit->metric),
                 EXPRESSION_ARGS(row.limit));
    add_figure(table, true, result->value);
    if (row.baseline) {
        add_figure(table, true, *row.baseline);
        add_change(table, *row.baseline, result->value);
    } else if (shows_baseline) {
        table_string(table, TONE_FAINT, "none");
        table_string(table, TONE_FAINT, "");
    }
    add_figure(table, result->is_limited, result->most);
    add_figure(table, result_is_over(result), result->value - result->most);
    table_text(table, TONE_PLAIN, buffer_text(&row.run->name));
}

static void write_results(const struct answer *answer, const struct runs *runs,
                          const struct budget *budget)
{
    bool shows_baseline = false;
    for (size_t i = 0; i < runs->count; i++)
        shows_baseline |= runs->list[i].baseline != NULL;
    struct column columns[TABLE_MOST_COLUMNS + 1] = {
        {"RESULT", COLUMN_WORD},
        {"METRIC", budget_limits(budget, METRIC_OWNER) ? COLUMN_NAME : COLUMN_WORD},
        {budget_limits(budget, METRIC_ALLOCATIONS) ? "VALUE" : "VALUE (B)", COLUMN_FIGURE},
    };
    size_t count = 3;
    if (shows_baseline) {
        columns[count++] = (struct column){"BASELINE", COLUMN_FIGURE};
        columns[count++] = (struct column){"CHANGE", COLUMN_FIGURE};
    }
    columns[count++] = (struct column){"LIMIT", COLUMN_FIGURE};
    columns[count++] = (struct column){"OVER BY", COLUMN_FIGURE};
    columns[count] = (struct column){"FILE", COLUMN_PATH};
    struct table table = table_begin(&answer->style, columns);
    for (size_t i = 0; i < runs->count * budget->count; i++)
        add_row(&table, row_at(runs, budget, i), shows_baseline);
    table_end(&table, answer->out);
}

static void write_message(const struct answer *answer, size_t index, const char *kind,
                          const char *message)
{
    if (index > MOST_MESSAGES)
        return;
    writer_format(answer->out, "- **%s:** ", kind);
    table_paragraph(&answer->style, TONE_PLAIN, answer->out, "%s",
                    index < MOST_MESSAGES ? message : "there are more, in the job's log");
}

/* Whoever reads the comment does not see standard error. */
static void write_markdown_messages(const struct answer *answer, const struct runs *runs)
{
    size_t warned = 0;
    for (size_t i = 0; i < runs->failure_count; i++)
        write_message(answer, i, "Error", runs->failures[i]->message);
    for (const char *each = NULL; (each = warnings_next(answer->warnings, each));)
        write_message(answer, warned++, "Warning", each);
    writer_repeat(answer->out, '\n', warned || runs->failure_count);
}

static void write_verdict(const struct answer *answer, const struct runs *runs, bool any_is_limited)
{
    const struct table_style *style = &answer->style;
    if (runs->failure_count)
        table_paragraph(style, TONE_BAD, answer->out, "%zu more could not be checked.",
                        runs->failure_count);
    if (runs_are_over(runs))
        table_paragraph(style, TONE_BAD, answer->out, "Over budget.");
    else if (!runs->failure_count && any_is_limited)
        table_paragraph(style, TONE_GOOD, answer->out, "Within budget.");
    else if (!runs->failure_count)
        table_paragraph(style, TONE_PLAIN, answer->out,
                        "Nothing to hold it to yet: every limit is a rise.");
}

static void write_table(const struct answer *answer, const struct runs *runs,
                        const struct budget *budget)
{
    bool any_is_limited = false;
    write_results(answer, runs, budget);
    for (size_t i = 0; i < runs->count * budget->count; i++) {
        struct row row = row_at(runs, budget, i);
        any_is_limited |= row.result->is_limited;
        if (result_is_over(row.result))
            write_blame(answer, runs, row);
    }
    writer_byte(answer->out, '\n');
    if (answer->style.markdown)
        write_markdown_messages(answer, runs);
    answer_run_caveats(answer, runs->list, runs->count);
    if (runs->list[0].is_window)
        table_paragraph(&answer->style, TONE_PLAIN, answer->out,
                        "Only the time between --from and --to was checked.");
    if (budget_limits(budget, METRIC_FINAL))
        answer_final_note(answer, runs->list, runs->count);
    write_verdict(answer, runs, any_is_limited);
}

void answer_check(const struct answer *answer, const struct runs *runs, const struct budget *budget)
{
    static const char *const fields[] = {
        "file",    "metric",  "value",         "limit",        "ok",     "baseline",
        "measure", "pattern", "baseline_file", "ends_at_exit", "window", NULL};
    if (answer->layout == LAYOUT_CSV) {
        write_rows(rows_begin_csv(answer->out, fields), runs, budget);
    } else if (answer->layout == LAYOUT_JSON) {
        struct json json = {.out = answer->out};
        json_begin_document(&json);
        json_bool(&json, "ok", !runs->failure_count && !runs_are_over(runs));
        write_rows(rows_begin_json(&json, "results", fields), runs, budget);
        answer_errors(&json, runs);
        json_end_document(&json, answer->warnings);
    } else {
        write_table(answer, runs, budget);
    }
}
