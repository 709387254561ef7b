#include "render/answers/answer.h"
#include "render/answers/cells.h"
#include "render/answers/prose.h"

#include <stdlib.h>

/* GitHub refuses a comment of over 65,536 characters. This leaves room for a heading. */
enum { MOST_MARKDOWN_BYTES = 64000, MOST_MARKDOWN_ROWS = 512, MOST_MESSAGES = 20 };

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
                        run->baseline ? &run->results[limit].old_value : NULL};
}

/* What a table shows, or all the rows for programs. */
struct rows {
    struct row *list;
    size_t count;
    bool is_by_command;
};

/* How much of its limit the value takes. */
static double load_of(const struct row *row)
{
    return !row->result->is_limited ? -1
                                    : (double)row->result->value / ((double)row->result->most + 1);
}

static int compare_commands(const struct row *a, const struct row *b)
{
    if (run_is_numbered(a->run) != run_is_numbered(b->run))
        return run_is_numbered(a->run) ? 1 : -1;
    int order = text_compare(buffer_text(&a->run->command), buffer_text(&b->run->command));
    return order || run_is_numbered(a->run)
               ? order
               : text_compare(buffer_text(&a->run->name), buffer_text(&b->run->name));
}

/* By command; then the broken limits, in their order; then the fullest first. */
static int compare_within_commands(const void *left, const void *right)
{
    const struct row *a = left;
    const struct row *b = right;
    int order = compare_commands(a, b);
    order = order ? order : result_is_over(b->result) - result_is_over(a->result);
    if (!order && result_is_over(a->result))
        order = (a->limit > b->limit) - (a->limit < b->limit);
    order = order ? order : (load_of(a) < load_of(b)) - (load_of(a) > load_of(b));
    order = order ? order : number_compare(b->result->value, a->result->value);
    order = order ? order : (a->limit > b->limit) - (a->limit < b->limit);
    return order ? order : (a->run > b->run) - (a->run < b->run);
}

static int compare_failures_first(const void *a, const void *b)
{
    int order = result_is_over(((const struct row *)b)->result) -
                result_is_over(((const struct row *)a)->result);
    return order ? order : compare_within_commands(a, b);
}

/* Keeps a row for each limit that a command breaks, or else for the one that it comes nearest to.
 */
static void group_by_command(struct rows *rows)
{
    size_t kept = 0;
    qsort(rows->list, rows->count, sizeof *rows->list, compare_within_commands);
    for (const struct row *row = rows->list; row < rows->list + rows->count; row++)
        if (!kept || compare_commands(row, &rows->list[kept - 1]) ||
            (result_is_over(row->result) && row->limit != rows->list[kept - 1].limit))
            rows->list[kept++] = *row;
    rows->count = kept;
    qsort(rows->list, rows->count, sizeof *rows->list, compare_failures_first);
}

/* The list is NULL if memory ran out. */
static struct rows rows_of(const struct runs *runs, const struct budget *budget, bool is_for_people)
{
    struct rows rows = {.count = runs->count * budget->count};
    if (!(rows.list = calloc(rows.count, sizeof *rows.list)))
        return rows;
    for (size_t i = 0; i < rows.count; i++) {
        rows.list[i] = row_at(runs, budget, i);
        rows.is_by_command |= is_for_people && runs->count > 1 && run_is_numbered(rows.list[i].run);
    }
    if (rows.is_by_command)
        group_by_command(&rows);
    return rows;
}

/* The two strings that name a figure after its metric: " RE" for an owner's, else nothing. */
#define EXPRESSION_ARGS(limit)                                                                     \
    (limit)->expression ? " " : "", (limit)->expression ? (limit)->expression : ""

static void write_owners(const struct answer *answer, struct json *json, const struct runs *runs,
                         struct row row, size_t most)
{
    enum { CELL_RISE };
    const struct blame *blame = row.result->blame;
    bool is_of_blocks = row.limit->metric == METRIC_ALLOCATIONS;
    const char *rise = is_of_blocks ? "RISE" : "RISE (B)";
    const char *amount = is_of_blocks ? "BLOCKS" : "BYTES";
    const struct sheet_column columns[] = {
        CHANGE_COLUMNS(CELL_RISE, row.baseline ? rise : NULL, NULL, row.baseline ? NULL : amount),
        KEY_COLUMN(CELL_CALLER, "caller")};
    struct sheet sheet = answer_sheet(answer, json, "owners", SHEET_COLUMNS(columns));
    for (size_t i = 0; blame && i < blame->count && i < most; i++) {
        struct change change = runs_unpack_change(runs, &blame->rows[i]);
        cells_change(&sheet, CELL_RISE, &change);
        sheet_row(&sheet);
        cells_caller_row(&sheet, &change.caller);
    }
    sheet_end(&sheet);
}

static void write_blame(const struct answer *answer, const struct runs *runs, struct row row,
                        size_t most)
{
    const struct blame *blame = row.result->blame;
    enum metric metric = row.limit->metric;
    const char *name = buffer_string(&row.run->name);
    writer_byte(answer->out, '\n');
    if (runs->count > 1 && run_is_numbered(row.run)) {
        ANSWER_SAY(answer, TONE_STRONG, "%s", buffer_string(&row.run->command));
        writer_repeat(answer->out, '\n', answer->style.markdown);
    }
    if (!blame || !blame->count) {
        ANSWER_SAY(answer, TONE_PLAIN, "%s, %s%s%s: %s.", name, metric_name(metric),
                   EXPRESSION_ARGS(row.limit),
                   metric == METRIC_STACKS ? "Massif records no owners for stack"
                   : blame                 ? "no owner accounts for it"
                                           : "no snapshot has a tree, so the owners are unknown");
        return;
    }
    bool is_of_moment = !metric_needs_trees(metric) || metric == METRIC_OWNER;
    struct numeral number = number_plain(blame->snapshot_number);
    ANSWER_SAY(answer, TONE_STRONG, "%s, %s%s%s: %s %s%s", name, metric_name(metric),
               EXPRESSION_ARGS(row.limit), row.baseline ? "owners that rose" : "the largest owners",
               is_of_moment ? "in snapshot " : "over the run", is_of_moment ? number.string : "");
    if (blame->tree_value != row.result->value)
        ANSWER_SAY(answer, TONE_PLAIN,
                   "That is the nearest tree, of %s B; the snapshot over the limit has none.",
                   number_grouped(blame->tree_value).string);
    writer_repeat(answer->out, '\n', answer->style.markdown);
    write_owners(answer, NULL, runs, row, most);
}

enum {
    CELL_RESULT,
    CELL_METRIC,
    CELL_VALUE,
    CELL_BASELINE,
    CELL_CHANGE,
    CELL_LIMIT,
    CELL_OVER_BY,
    CELL_PROFILE,
    CELL_COMMAND,
    CELL_OK,
    CELL_MEASURE,
    CELL_PATTERN,
    CELL_BASELINE_FILE,
    CELL_ENDS_AT_EXIT,
    CELL_WINDOW,
};

/* "+9.2%", or the difference itself where a share would say nothing. */
static void set_change(struct sheet *sheet, uint64_t old, uint64_t new)
{
    double percent = old ? 100 * (double)change_size((uint64_t[]){old, new}) / (double)old : 0;
    if (old != new && (percent < 0.05 || percent >= 1e6))
        sheet_change(sheet, CELL_CHANGE, old, new);
    else
        sheet_format(sheet, CELL_CHANGE, "%s%s%%", new < old ? "-" : "+",
                     number_fixed(percent, 1).string);
}

static void set_result(struct sheet *sheet, struct row row)
{
    const struct result *result = row.result;
    bool is_over = result_is_over(result);
    sheet_string(sheet, CELL_RESULT, is_over ? "FAIL" : result->is_limited ? "ok" : "new");
    sheet_tone(sheet, CELL_RESULT,
               is_over              ? TONE_BAD
               : result->is_limited ? TONE_GOOD
                                    : TONE_FAINT);
    sheet_string(sheet, CELL_METRIC, metric_name(row.limit->metric));
    if (sheet->is_table)
        sheet_format(sheet, CELL_METRIC, "%s%s%s", metric_name(row.limit->metric),
                     EXPRESSION_ARGS(row.limit));
    sheet_number(sheet, CELL_VALUE, result->value);
    if (row.baseline) {
        sheet_number(sheet, CELL_BASELINE, *row.baseline);
        set_change(sheet, *row.baseline, result->value);
        sheet_text(sheet, CELL_BASELINE_FILE, buffer_text(&row.run->baseline->name));
    } else if (sheet->is_table) {
        sheet_string(sheet, CELL_BASELINE, "none");
        sheet_tone(sheet, CELL_BASELINE, TONE_FAINT);
    }
    if (result->is_limited)
        sheet_number(sheet, CELL_LIMIT, result->most);
    if (is_over)
        sheet_number(sheet, CELL_OVER_BY, result->value - result->most);
    sheet_text(sheet, CELL_PROFILE, buffer_text(&row.run->name));
    sheet_text(sheet, CELL_COMMAND, buffer_text(&row.run->command));
    sheet_bool(sheet, CELL_OK, !is_over);
    sheet_string(sheet, CELL_MEASURE, measure_key(row.run->measure));
    if (row.limit->expression)
        sheet_string(sheet, CELL_PATTERN, row.limit->expression);
    sheet_bool(sheet, CELL_ENDS_AT_EXIT, row.run->ends_at_exit);
    sheet_bool(sheet, CELL_WINDOW, row.run->is_window);
}

/* If there are more than the most, those that are over come first. */
static void write_results(const struct answer *answer, struct json *json, const struct runs *runs,
                          const struct budget *budget, struct rows rows, size_t most)
{
    bool has_baseline = false;
    for (size_t i = 0; i < runs->count; i++)
        has_baseline |= runs->list[i].baseline != NULL;
    const struct sheet_column columns[] = {
        {CELL_RESULT, NULL, "RESULT", COLUMN_WORD},
        {CELL_PROFILE, "file", rows.is_by_command ? NULL : "FILE", COLUMN_PATH},
        {CELL_METRIC, "metric", "METRIC",
         budget_limits(budget, METRIC_OWNER) ? COLUMN_NAME : COLUMN_WORD},
        FIGURE_COLUMN(CELL_VALUE, "value",
                      budget_limits(budget, METRIC_ALLOCATIONS) ? "VALUE" : "VALUE (B)"),
        FIGURE_COLUMN(CELL_LIMIT, "limit", "LIMIT"),
        FIGURE_COLUMN(CELL_OVER_BY, NULL, "OVER BY"),
        KEY_COLUMN(CELL_OK, "ok"),
        FIGURE_COLUMN(CELL_BASELINE, "baseline", has_baseline ? "BASELINE" : NULL),
        FIGURE_COLUMN(CELL_CHANGE, NULL, has_baseline ? "CHANGE" : NULL),
        KEY_COLUMN(CELL_MEASURE, "measure"),
        KEY_COLUMN(CELL_PATTERN, "pattern"),
        KEY_COLUMN(CELL_BASELINE_FILE, "baseline_file"),
        KEY_COLUMN(CELL_ENDS_AT_EXIT, "ends_at_exit"),
        KEY_COLUMN(CELL_WINDOW, "window"),
        {CELL_COMMAND, "command", rows.is_by_command ? "COMMAND" : NULL, COLUMN_NAME},
    };
    struct sheet sheet = answer_sheet(answer, json, "results", SHEET_COLUMNS(columns));
    size_t count = rows.count;
    /* Two passes over the rows, of which a list that fits needs only the second. */
    for (size_t i = count > most ? 0 : count, shown = 0; i < 2 * count && shown < most; i++) {
        struct row row = rows.list[i % count];
        const struct blame *blame = row.result->blame;
        if (count > most && result_is_over(row.result) != (i < count))
            continue;
        shown++;
        set_result(&sheet, row);
        sheet_open_row(&sheet);
        if (sheet.json) {
            json_literal(json, "owners_snapshot",
                         blame && row.limit->metric != METRIC_GROWTH
                             ? number_plain(blame->snapshot_number).string
                             : "null");
            write_owners(answer, json, runs, row, SIZE_MAX);
        }
        sheet_close_row(&sheet);
    }
    sheet_end(&sheet);
}

static void write_message(const struct answer *answer, size_t index, size_t most, const char *kind,
                          const char *message)
{
    if (index > most)
        return;
    writer_format(answer->out, "- **%s:** ", kind);
    ANSWER_SAY(answer, TONE_PLAIN, "%s",
               index < most ? message : "there are more, in the job's log");
}

/* Whoever reads the comment does not see standard error. */
static void write_markdown_messages(const struct answer *answer, const struct runs *runs,
                                    size_t most)
{
    size_t warned = 0;
    for (size_t i = 0; i < runs->failure_count; i++)
        write_message(answer, i, most, "Error", runs->failures[i]->message);
    for (const char *each = NULL; (each = warnings_next(answer->warnings, each));)
        write_message(answer, warned++, most, "Warning", each);
    writer_repeat(answer->out, '\n', warned || runs->failure_count);
}

static void write_verdict(const struct answer *answer, const struct runs *runs, bool any_is_limited)
{
    if (runs->failure_count)
        ANSWER_SAY(answer, TONE_BAD, "%zu more could not be checked.", runs->failure_count);
    if (runs_are_over(runs))
        ANSWER_SAY(answer, TONE_BAD, "Over budget.");
    else if (!runs->failure_count && any_is_limited)
        ANSWER_SAY(answer, TONE_GOOD, "Within budget.");
    else if (!runs->failure_count)
        ANSWER_SAY(answer, TONE_PLAIN, "Nothing to hold it to yet: every limit is a rise.");
}

/* Each of its lists is cut to the most. */
static void write_table(const struct answer *answer, const struct runs *runs,
                        const struct budget *budget, struct rows rows, size_t most)
{
    size_t count = rows.count;
    size_t broken = 0;
    bool any_is_limited = false;
    bool cuts_owners = false;
    write_results(answer, NULL, runs, budget, rows, most);
    for (size_t i = 0; i < count; i++) {
        struct row row = rows.list[i];
        any_is_limited |= row.result->is_limited;
        if (result_is_over(row.result) && broken++ < most)
            write_blame(answer, runs, row, most);
        cuts_owners |= row.result->blame && row.result->blame->count > most;
    }
    writer_byte(answer->out, '\n');
    if (count > most)
        ANSWER_SAY(
            answer, TONE_PLAIN,
            "To fit in a comment, this leaves out %zu of %zu results, %zu of them over budget.",
            count - most, count, broken - (size_t)number_min(broken, most));
    if (cuts_owners)
        ANSWER_SAY(answer, TONE_PLAIN,
                   "To fit in a comment, this shows at most %zu owners of each.", most);
    writer_repeat(answer->out, '\n', count > most || cuts_owners);
    if (answer->style.markdown)
        write_markdown_messages(answer, runs, (size_t)number_min(most, MOST_MESSAGES));
    prose_run_caveats(answer, runs->list, (size_t)number_min(runs->count, most));
    if (runs->list[0].is_window)
        ANSWER_SAY(answer, TONE_PLAIN, "Only the time between --from and --to was checked.");
    if (budget_limits(budget, METRIC_FINAL))
        prose_final_note(answer, runs->list, runs->count);
    write_verdict(answer, runs, any_is_limited);
}

static void write_markdown(const struct answer *answer, const struct runs *runs,
                           const struct budget *budget, struct rows rows)
{
    struct buffer text = {0};
    struct writer trial;
    struct answer shorter = *answer;
    shorter.out = &trial;
    msprint_error *error = writer_init(&trial, WRITER_CAPACITY, drain_to_buffer, &text);
    for (size_t most = MOST_MARKDOWN_ROWS; !error; most = most * 3 / 4) {
        buffer_truncate(&text, 0);
        write_table(&shorter, runs, budget, rows, most);
        error = writer_flush(&trial);
        if (text.length <= MOST_MARKDOWN_BYTES || !most)
            break;
    }
    writer_fail(answer->out, error);
    writer_text(answer->out, buffer_text(&text));
    writer_deinit(&trial);
    buffer_deinit(&text);
}

void answer_check(const struct answer *answer, const struct runs *runs, const struct budget *budget)
{
    struct json json = {.out = answer->out};
    struct rows rows =
        rows_of(runs, budget, answer->layout != LAYOUT_JSON && answer->layout != LAYOUT_CSV);
    if (!rows.list) {
        writer_fail(answer->out, error_no_memory());
    } else if (answer->layout == LAYOUT_JSON) {
        json_begin_document(&json);
        json_bool(&json, "ok", !runs->failure_count && !runs_are_over(runs));
        write_results(answer, &json, runs, budget, rows, SIZE_MAX);
        json_errors(&json, runs->failures, runs->failure_count);
        json_end_document(&json, answer->warnings);
    } else if (answer->layout == LAYOUT_CSV) {
        write_results(answer, NULL, runs, budget, rows, SIZE_MAX);
    } else if (answer->layout == LAYOUT_MARKDOWN) {
        write_markdown(answer, runs, budget, rows);
    } else {
        write_table(answer, runs, budget, rows, SIZE_MAX);
    }
    free(rows.list);
}
