#include "analyze/advice.h"
#include "render/answers/parts.h"
#include "render/answers/stacks.h"

enum { NAME_COLUMN = 3 };
/* A rise is told of above these parts of its own size, and for lumps of the heap. */
enum { NOTABLE_RISE = 20, NOTABLE_LUMPS = 50 };

static void write_series(struct json *json, const struct owner_series *series,
                         const struct grower *grower)
{
    static const char *const fields[] = {"snapshot", "time", "bytes", NULL};
    struct rows rows = rows_begin_json(json, "series", fields);
    for (size_t tree = 0; tree < series->selection->tree_count; tree++) {
        uint64_t bytes;
        bool is_known = grower_bytes(series, grower, tree, &bytes);
        struct numeral figure = number_plain(bytes);
        rows_number(&rows, series->selection->detailed[tree].number);
        rows_number(&rows, series->selection->detailed[tree].time);
        rows_literal(&rows, is_known ? figure.string : NULL);
        rows_end_row(&rows);
    }
    rows_end(&rows);
}

static void write_rows(const struct answer *answer, struct rows rows,
                       const struct owner_series *series, const struct growth *growth, size_t shown)
{
    for (size_t i = 0; i < shown; i++) {
        const struct grower *row = &growth->rows[i];
        answer_owner_fields(&rows, &row->owner);
        rows_number(&rows, row->growth);
        rows_number(&rows, growth->from);
        rows_number(&rows, growth->to);
        answer_via_fields(&rows, row->via, &row->owner);
        rows_optional_text(&rows, row->caller.name);
        if (answer->shows_stacks) {
            struct call_stack stack = {0};
            writer_fail(answer->out, grower_stack(series, row, &stack));
            stack_write_field(&rows, &stack, false);
        }
        if (rows.json)
            write_series(rows.json, series, row);
        rows_end_row(&rows);
    }
    rows_end(&rows);
}

/* Each bar is the bytes in the last tree, by the end of that slice of the run, that shows them. */
static void add_sparkline(struct table *table, const struct owner_series *series,
                          const struct grower *grower)
{
    const struct selection *selection = series->selection;
    double start = (double)selection->snapshots->time;
    double span = (double)selection->detailed[selection->tree_count - 1].time - start;
    uint64_t bars[SUMMARY_SLICES];
    uint64_t held = 0;
    size_t tree = 0;
    for (size_t i = 0; i < SUMMARY_SLICES; i++) {
        double until = span * (double)(i + 1) / SUMMARY_SLICES;
        for (uint64_t bytes; tree < selection->tree_count &&
                             (double)selection->detailed[tree].time - start <= until;
             tree++)
            held = grower_bytes(series, grower, tree, &bytes) ? bytes : held;
        bars[i] = held;
    }
    table_sparkline(table, bars, SUMMARY_SLICES);
}

static const struct {
    const char *title;
    double time;
} rates[] = {
    [TIME_INSTRUCTIONS] = {"PER 1M INSTR", 1e6},
    [TIME_MILLISECONDS] = {"PER SECOND", 1e3},
    [TIME_BYTES] = {"PER MiB OF TIME", 1 << 20},
};

static void add_grower(const struct answer *answer, struct table *table,
                       const struct owner_series *series, const struct grower *row)
{
    enum count count = series->selection->options.count;
    double rate = row->rate * rates[series->selection->profile->header.time_unit].time;
    table_format(table, TONE_BAD, "+%s", number_grouped(row->growth).string);
    if (rate < 10)
        table_format(table, TONE_PLAIN, "%s%s", number_fixed(rate, 3).string,
                     count_is_of_bytes(count) ? " B" : "");
    else
        table_string(table, TONE_PLAIN, count_briefly(count, number_round(rate)).string);
    add_sparkline(table, series, row);
    answer_owner_cells(table, TONE_PLAIN, "", &row->owner);
    answer_via_cell(table, row->via);
    if (answer->shows_stacks) {
        struct call_stack stack = {0};
        writer_fail(answer->out, grower_stack(series, row, &stack));
        stack_write_rows(table, &stack, NAME_COLUMN);
    } else if (row->caller.name.length) {
        table_blanks(table, NAME_COLUMN);
        answer_owner_cells(table, TONE_PLAIN, "  from ", &row->caller);
        table_blanks(table, 1);
    }
}

static void write_growers(const struct answer *answer, const struct owner_series *series,
                          const struct growth *growth, size_t shown)
{
    const struct selection *selection = series->selection;
    const struct column columns[] = {
        {count_is_of_bytes(selection->options.count) ? "GROWTH (B)" : "GROWTH (BLOCKS)",
         COLUMN_FIGURE},
        {rates[selection->profile->header.time_unit].title, COLUMN_FIGURE},
        {"OVER TIME", COLUMN_WORD},
        {"OWNER", COLUMN_NAME},
        {"LOCATION", COLUMN_PATH},
        {"VIA", COLUMN_NOTE},
        {0},
    };
    struct table table = table_begin(&answer->style, columns);
    uint64_t rest = 0;
    for (size_t i = 0; i < growth->count; i++)
        if (i < shown)
            add_grower(answer, &table, series, &growth->rows[i]);
        else
            rest = number_add_saturating(rest, growth->rows[i].growth);
    if (shown < growth->count) {
        table_format(&table, TONE_FAINT, "+%s", number_grouped(rest).string);
        table_blanks(&table, 2);
        table_string(&table, TONE_FAINT, answer_more(growth->count - shown).string);
        table_blanks(&table, 2);
    }
    table_end(&table, answer->out);
}

static bool has_risen(const uint64_t ends[SIDES])
{
    return ends[NEW] > ends[OLD] && change_size(ends) > ends[NEW] / NOTABLE_RISE;
}

const char *answer_growth_verdict(const struct growth *growth)
{
    return growth->count               ? "Steady growth"
           : has_risen(growth->stacks) ? "The stack rose, but no heap grows steadily"
           : has_risen(growth->heap)   ? "The heap rose, but nothing grows steadily"
                                       : "Nothing grows";
}

static void write_headline(const struct answer *answer, const struct selection *selection,
                           const struct growth *growth)
{
    const struct table_style *style = &answer->style;
    const char *unit = count_words(selection->options.count)->unit;
    struct numeral from = number_grouped(growth->from);
    struct numeral to = number_grouped(growth->to);
    if (!selection_has_timeline(selection)) {
        table_paragraph(style, TONE_STRONG, answer->out,
                        "This profile has no timeline, and so too few trees to tell.");
        return;
    }
    if (!growth->has_enough_trees)
        table_paragraph(style, TONE_STRONG, answer->out,
                        "There are too few trees to tell what grows from %s to %s %s.", from.string,
                        to.string, answer_time_unit(selection->profile));
    else
        table_paragraph(style, TONE_STRONG, answer->out, "%s in the %zu trees from %s to %s %s.",
                        answer_growth_verdict(growth), growth->trees_fitted, from.string, to.string,
                        answer_time_unit(selection->profile));
    if (growth->stacks[OLD] || growth->stacks[NEW])
        table_paragraph(style, TONE_PLAIN, answer->out,
                        "The whole heap moved by %s %s to %s %s, and the stack by %s B to %s B.",
                        answer_change(growth->heap, true).string, unit,
                        number_grouped(growth->heap[NEW]).string, unit,
                        answer_change(growth->stacks, true).string,
                        number_grouped(growth->stacks[NEW]).string);
    else
        table_paragraph(style, TONE_PLAIN, answer->out,
                        "The whole heap moved by %s %s to %s %s; stack memory was not measured.",
                        answer_change(growth->heap, true).string, unit,
                        number_grouped(growth->heap[NEW]).string, unit);
}

static void write_advice(const struct answer *answer, const struct owner_series *series,
                         const struct growth *growth)
{
    const struct selection *selection = series->selection;
    const struct table_style *style = &answer->style;
    if (!growth->has_enough_trees)
        return;
    const char *for_lumps = advice_for_lumps(selection->profile);
    uint64_t lumped[SIDES] = {
        series->trees[growth->first_tree].unattributed,
        series->trees[growth->first_tree + growth->trees_fitted - 1].unattributed};
    if (for_lumps && has_risen(lumped) && change_size(lumped) > growth->heap[NEW] / NOTABLE_LUMPS)
        table_paragraph(style, TONE_PLAIN, answer->out, "Lumps of small stacks rose by %s %s; %s.",
                        number_grouped(change_size(lumped)).string,
                        count_words(selection->options.count)->unit, for_lumps);
    for (size_t i = 0; i < answer_shown(answer, growth->count); i++)
        if (grower_is_offset(series, growth, &growth->rows[i]))
            table_paragraph(style, TONE_PLAIN, answer->out,
                            "In all, %.*s stays level: its other paths fell as these rose, as when "
                            "a cache replaces its entries.",
                            TEXT_ARGS(growth->rows[i].owner.name));
    if (growth->count && text_equals(growth->rows->owner.name, TEXT("???")))
        table_paragraph(style, TONE_PLAIN, answer->out, "The %s.",
                        advice_for_stripped_code(series->owners.rules.naming));
    if (answer->is_part || (growth->count ? answer->shows_stacks : !has_risen(growth->heap)))
        return;
    writer_byte(answer->out, '\n');
    if (growth->count)
        table_paragraph(style, TONE_FAINT, answer->out,
                        "Next: --stacks shows the call path that grows.");
    else
        table_paragraph(
            style, TONE_FAINT, answer->out,
            "Next: 'msprint diff --at=%s --at=%s FILE' shows who rose.",
            number_plain(selection->detailed[growth->first_tree].number).string,
            number_plain(selection->detailed[growth->first_tree + growth->trees_fitted - 1].number)
                .string);
}

static void write_json(const struct answer *answer, const struct owner_series *series,
                       const struct growth *growth, const char *const *fields, size_t shown)
{
    struct json json = {.out = answer->out};
    json_begin_document(&json);
    answer_profile_members(&json, series->selection);
    json_bool(&json, "enough_trees", growth->has_enough_trees);
    json_open(&json, "window", '{');
    struct numeral from = number_plain(growth->from);
    struct numeral to = number_plain(growth->to);
    json_literal(&json, "from", growth->has_enough_trees ? from.string : "null");
    json_literal(&json, "to", growth->has_enough_trees ? to.string : "null");
    json_close(&json, '}');
    struct numeral heap = answer_change(growth->heap, false);
    struct numeral stacks = answer_change(growth->stacks, false);
    json_literal(&json, "heap_growth",
                 selection_has_timeline(series->selection) ? heap.string : "null");
    json_literal(&json, "stacks_growth",
                 selection_has_timeline(series->selection) ? stacks.string : "null");
    write_rows(answer, rows_begin_json(&json, "rows", fields), series, growth, shown);
    json_end_document(&json, answer->warnings);
}

void answer_growth(const struct answer *answer, const struct owner_series *series,
                   const struct growth *growth)
{
    const char *const fields[] = {OWNER_COLUMNS,
                                  "growth",
                                  "from",
                                  "to",
                                  VIA_COLUMNS,
                                  "caller",
                                  answer->shows_stacks ? "stack" : NULL,
                                  NULL};
    size_t shown = answer_shown(answer, growth->count);
    if (answer->layout == LAYOUT_CSV) {
        write_rows(answer, rows_begin_csv(answer->out, fields), series, growth, shown);
    } else if (answer->layout == LAYOUT_JSON) {
        write_json(answer, series, growth, fields, shown);
    } else {
        write_headline(answer, series->selection, growth);
        answer_caveats(answer, &series->selection->provenance);
        if (growth->count) {
            writer_byte(answer->out, '\n');
            write_growers(answer, series, growth, shown);
        }
        write_advice(answer, series, growth);
    }
}
