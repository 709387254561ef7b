#include "render/answers/parts.h"

static void write_series(struct json *json, const struct owner_series *series, uint32_t owner)
{
    static const char *const fields[] = {"snapshot", "time", "bytes", NULL};
    struct rows rows = rows_begin_json(json, "series", fields);
    for (size_t tree = 0; tree < series->selection->tree_count; tree++) {
        uint64_t bytes;
        bool is_known = owner_series_bytes(series, owner, tree, &bytes);
        struct numeral figure = number_plain(bytes);
        rows_number(&rows, series->selection->detailed[tree].number);
        rows_number(&rows, series->selection->detailed[tree].time);
        rows_literal(&rows, is_known ? figure.string : NULL);
        rows_end_row(&rows);
    }
    rows_end(&rows);
}

static void write_rows(struct rows rows, const struct owner_series *series,
                       const struct growth *growth, size_t shown)
{
    for (size_t i = 0; i < shown; i++) {
        answer_owner_fields(&rows, &growth->rows[i].owner);
        rows_number(&rows, growth->rows[i].growth);
        rows_number(&rows, growth->from);
        rows_number(&rows, growth->to);
        if (rows.json)
            write_series(rows.json, series, growth->rows[i].number);
        rows_end_row(&rows);
    }
    rows_end(&rows);
}

/* Each bar is the owner's bytes in the last tree by the end of that slice of the run. */
static void add_sparkline(struct table *table, const struct owner_series *series, uint32_t owner)
{
    const struct selection *selection = series->selection;
    uint64_t span = selection->detailed[selection->tree_count - 1].time - selection->start_time;
    uint64_t bars[SUMMARY_SLICES];
    size_t tree = 0;
    for (size_t i = 0; i < SUMMARY_SLICES; i++) {
        double until = (double)span * (double)(i + 1) / SUMMARY_SLICES;
        while (tree < selection->tree_count &&
               (double)(selection->detailed[tree].time - selection->start_time) <= until)
            tree++;
        bars[i] = 0;
        if (tree)
            owner_series_bytes(series, owner, tree - 1, &bars[i]);
    }
    table_sparkline(table, bars, SUMMARY_SLICES);
}

static void write_growers(const struct answer *answer, const struct owner_series *series,
                          const struct growth *growth, size_t shown)
{
    static const struct {
        const char *title;
        double time;
    } rates[] = {
        [TIME_INSTRUCTIONS] = {"PER 1M INSTR", 1e6},
        [TIME_MILLISECONDS] = {"PER SECOND", 1e3},
        [TIME_BYTES] = {"PER MiB OF TIME", 1 << 20},
    };
    enum time_unit unit = series->selection->profile->header.time_unit;
    const struct column columns[] = {
        {"GROWTH (B)", COLUMN_FIGURE}, {rates[unit].title, COLUMN_FIGURE},
        {"OVER TIME", COLUMN_WORD},    {"OWNER", COLUMN_NAME},
        {"LOCATION", COLUMN_PATH},     {0},
    };
    struct table table = table_begin(&answer->style, columns);
    uint64_t rest = 0;
    for (size_t i = 0; i < growth->count; i++) {
        const struct grower *row = &growth->rows[i];
        if (i >= shown) {
            rest = number_add_saturating(rest, row->growth);
            continue;
        }
        double rate = row->rate * rates[unit].time;
        table_format(&table, TONE_BAD, "+%s", number_grouped(row->growth).string);
        if (rate < 10)
            table_format(&table, TONE_PLAIN, "%s B", number_fixed(rate, 3).string);
        else
            table_string(&table, TONE_PLAIN, number_size(number_round(rate)).string);
        add_sparkline(&table, series, row->number);
        answer_owner_cells(&table, TONE_PLAIN, "", &row->owner);
    }
    if (shown < growth->count) {
        table_format(&table, TONE_FAINT, "+%s", number_grouped(rest).string);
        table_string(&table, TONE_FAINT, "");
        table_string(&table, TONE_FAINT, "");
        table_format(&table, TONE_FAINT, "(%zu more)", growth->count - shown);
        table_string(&table, TONE_FAINT, "");
    }
    table_end(&table, answer->out);
}

static void write_table(const struct answer *answer, const struct owner_series *series,
                        const struct growth *growth, size_t shown)
{
    const struct table_style *style = &answer->style;
    if (!growth->has_enough_trees) {
        table_paragraph(style, TONE_STRONG, answer->out, "There are too few trees to tell.");
        return;
    }
    table_paragraph(style, TONE_STRONG, answer->out, "%s in the %zu trees from %s to %s %s.",
                    growth->count ? "Steady growth" : "Nothing grows", growth->trees_fitted,
                    number_grouped(growth->from).string, number_grouped(growth->to).string,
                    answer_time_unit(series->selection->profile));
    answer_caveats(answer, &series->selection->provenance);
    if (!growth->count)
        return;
    writer_byte(answer->out, '\n');
    write_growers(answer, series, growth, shown);
    writer_byte(answer->out, '\n');
    table_paragraph(style, TONE_FAINT, answer->out,
                    "Next: 'msprint top --at=last --stacks FILE' shows who calls an owner.");
}

void answer_growth(const struct answer *answer, const struct owner_series *series,
                   const struct growth *growth)
{
    static const char *const fields[] = {OWNER_COLUMNS, "growth", "from", "to", NULL};
    size_t shown = answer_shown(answer, growth->count);
    if (answer->layout == LAYOUT_CSV) {
        write_rows(rows_begin_csv(answer->out, fields), series, growth, shown);
    } else if (answer->layout == LAYOUT_JSON) {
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
        write_rows(rows_begin_json(&json, "rows", fields), series, growth, shown);
        json_end_document(&json, answer->warnings);
    } else {
        write_table(answer, series, growth, shown);
    }
}
