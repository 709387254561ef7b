#include "render/answers/answer.h"
#include "render/answers/cells.h"
#include "render/answers/prose.h"

/* The stack is said to have risen above this part of its size, and lumps above this of the heap. */
enum { NOTABLE_RISE = 20, NOTABLE_LUMPS = 50 };

enum {
    CELL_GROWTH,
    CELL_START,
    CELL_END,
    CELL_OVER_TIME,
    CELL_FROM,
    CELL_TO,
    CELL_SHAPE,
    CELL_NOTE = CELL_COUNTS,
};

static const struct selection *selection_of(const struct growth *growth)
{
    return growth->history.view->selection;
}

static void write_series(struct json *json, const struct growth *growth, const uint64_t *sizes)
{
    const struct selection *selection = selection_of(growth);
    json_open(json, "series", '[');
    for (size_t tree = 0; tree < selection->tree_count; tree++) {
        json_open(json, NULL, '{');
        json_number(json, "snapshot", selection->detailed[tree].number);
        json_number(json, "time", selection->detailed[tree].time);
        json_number_or_null(json, "bytes", growth_knows_size(growth, sizes, tree), sizes[tree]);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void add_grower(const struct answer *answer, struct sheet *sheet,
                       const struct growth *growth, const struct grower *row)
{
    const uint64_t *sizes = grower_sizes(growth, row);
    uint64_t bars[SUMMARY_SLICES] = {0};
    sheet_change(sheet, CELL_GROWTH, 0, row->growth);
    sheet_tone(sheet, CELL_GROWTH, row->shape == TREND_GROWING ? TONE_BAD : TONE_PLAIN);
    for (enum side side = OLD; side < SIDES; side++)
        if (growth_knows_size(growth, sizes, row->ends[side]))
            sheet_number(sheet, CELL_START + side, sizes[row->ends[side]]);
        else if (sheet->is_table)
            sheet_string(sheet, CELL_START + side, "0?");
    if (sheet->is_table)
        growth_slice(growth, sizes, bars, SUMMARY_SLICES);
    sheet_sparkline(sheet, CELL_OVER_TIME, bars, SUMMARY_SLICES);
    sheet_number(sheet, CELL_FROM, growth->from);
    sheet_number(sheet, CELL_TO, growth->to);
    cells_owner(sheet, "", &row->owner, row->via);
    sheet_optional_text(sheet, CELL_CALLER, row->caller.name);
    sheet_string(sheet, CELL_SHAPE, grower_shape_key(row));
    sheet_string(sheet, CELL_NOTE, row->shape == TREND_STOPPED ? "" : grower_shape_words(row));
    struct call_path path = {0};
    if (answer->shows_stacks)
        writer_fail(answer->out, grower_path(growth, row, &path));
    cells_open_row(answer, sheet, path, &row->caller);
    if (sheet->json)
        write_series(sheet->json, growth, grower_sizes(growth, row));
    sheet_close_row(sheet);
}

static size_t count_shown(const struct answer *answer, const struct growth *growth,
                          const struct grower *rows, size_t count)
{
    size_t shown = answer_shown(answer, count);
    if (!answer_is_for_people(answer) || rows < growth->rows + growth->count ||
        (answer->row_limit && !answer->is_part))
        return shown;
    return (size_t)number_min(shown, growth_count_notable_stops(growth));
}

static uint64_t sum_rows(const struct grower *rows, size_t count)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum = number_add_saturating(sum, rows[i].growth);
    return sum;
}

static void write_rows(const struct answer *answer, struct json *json, const struct growth *growth,
                       bool are_stopped)
{
    const struct sheet_column columns[] = {
        SYMBOL_COLUMNS("OWNER"),
        FIGURE_COLUMN(CELL_GROWTH, "growth",
                      count_is_of_bytes(selection_of(growth)->options.count) ? "GAIN (B)"
                                                                             : "GAIN (BLOCKS)"),
        {CELL_OVER_TIME, NULL, "OVER TIME", COLUMN_WORD},
        KEY_COLUMN(CELL_FROM, "from"),
        KEY_COLUMN(CELL_TO, "to"),
        VIA_COLUMNS,
        KEY_COLUMN(CELL_CALLER, "caller"),
        STACK_COLUMN(answer),
        FIGURE_COLUMN(CELL_START, "start", "START"),
        FIGURE_COLUMN(CELL_END, "end", "END"),
        KEY_COLUMN(CELL_SHAPE, "shape"),
        {CELL_NOTE, NULL, "NOTE", COLUMN_OPTIONAL_WORD},
    };
    const struct grower *rows = growth->rows + (are_stopped ? growth->count : 0);
    size_t count = are_stopped ? growth->stopped_count : growth->count;
    size_t shown = count ? count_shown(answer, growth, rows, count) : 0;
    struct sheet sheet =
        answer_sheet(answer, json, are_stopped ? "stopped" : "rows", SHEET_COLUMNS(columns));
    for (size_t i = 0; i < shown; i++)
        add_grower(answer, &sheet, growth, &rows[i]);
    if (sheet.is_table && shown < count) {
        sheet.tone = TONE_FAINT;
        sheet_change(&sheet, CELL_GROWTH, 0, sum_rows(rows + shown, count - shown));
        cells_more(&sheet, count - shown);
        sheet_row(&sheet);
    }
    sheet_end(&sheet);
}

static void write_stopped(const struct answer *answer, const struct growth *growth)
{
    const struct grower *rows = growth->rows + growth->count;
    writer_byte(answer->out, '\n');
    if (count_shown(answer, growth, rows, growth->stopped_count)) {
        ANSWER_SAY(answer, TONE_STRONG, "These rose, but are not seen to keep growing:");
        writer_byte(answer->out, '\n');
        write_rows(answer, NULL, growth, true);
        return;
    }
    ANSWER_SAY(answer, TONE_PLAIN, "Small rises that have stopped add %s %s; %s-n 0 shows them.",
               number_grouped(sum_rows(rows, growth->stopped_count)).string,
               count_words(selection_of(growth)->options.count)->unit,
               answer->is_part ? "growth " : "");
}

static bool has_risen(const uint64_t ends[SIDES])
{
    return ends[NEW] > ends[OLD] && change_size(ends) > ends[NEW] / NOTABLE_RISE;
}

const char *answer_growth_verdict(const struct growth *growth)
{
    return growth->count               ? "Memory keeps growing"
           : has_risen(growth->stacks) ? "The stack rose, but no heap keeps growing"
           : growth->stopped_count     ? "Memory rose, but nothing is seen to keep growing"
                                       : "Nothing grows";
}

static void write_headline(const struct answer *answer, const struct growth *growth)
{
    const struct selection *selection = selection_of(growth);
    const char *unit = count_words(selection->options.count)->unit;
    struct numeral from = number_grouped(growth->from);
    struct numeral to = number_grouped(growth->to);
    if (!selection_has_timeline(selection)) {
        ANSWER_SAY(answer, TONE_STRONG,
                   "This profile has no timeline, and so too few trees to tell.");
        return;
    }
    if (!growth->has_enough_trees)
        ANSWER_SAY(answer, TONE_STRONG,
                   "There are too few trees to tell what grows from %s to %s %s.", from.string,
                   to.string, prose_time_unit(selection->profile));
    else
        ANSWER_SAY(answer, TONE_STRONG, "%s in the %zu trees from %s to %s %s.",
                   answer_growth_verdict(growth), growth->last_tree - growth->first_tree + 1,
                   from.string, to.string, prose_time_unit(selection->profile));
    if (growth->stacks[OLD] || growth->stacks[NEW])
        ANSWER_SAY(answer, TONE_PLAIN,
                   "The whole heap moved by %s %s to %s %s, and the stack by %s B to %s B.",
                   number_change(growth->heap[OLD], growth->heap[NEW], true).string, unit,
                   number_grouped(growth->heap[NEW]).string, unit,
                   number_change(growth->stacks[OLD], growth->stacks[NEW], true).string,
                   number_grouped(growth->stacks[NEW]).string);
    else
        ANSWER_SAY(answer, TONE_PLAIN,
                   "The whole heap moved by %s %s to %s %s; stack memory was not measured.",
                   number_change(growth->heap[OLD], growth->heap[NEW], true).string, unit,
                   number_grouped(growth->heap[NEW]).string, unit);
}

static void write_advice(const struct answer *answer, const struct growth *growth)
{
    const struct selection *selection = selection_of(growth);
    if (!growth->has_enough_trees)
        return;
    const char *for_lumps = prose_advice_for_lumps(selection->profile);
    uint64_t lumped[SIDES] = {growth->history.view->trees[growth->first_tree].unattributed,
                              growth->history.view->trees[growth->last_tree].unattributed};
    if (for_lumps && has_risen(lumped) && change_size(lumped) > growth->heap[NEW] / NOTABLE_LUMPS)
        ANSWER_SAY(answer, TONE_PLAIN, "Lumps of small stacks rose by %s %s; %s.",
                   number_grouped(change_size(lumped)).string,
                   count_words(selection->options.count)->unit, for_lumps);
    if (growth->count && text_equals(growth->rows->owner.name, TEXT("???")))
        prose_stripped_code(answer, growth->history.view);
    if (answer->is_part || answer->shows_stacks || !growth->gain)
        return;
    writer_byte(answer->out, '\n');
    ANSWER_SAY(answer, TONE_FAINT, "Next: --stacks shows each row's call path.");
}

static void write_json(const struct answer *answer, const struct growth *growth)
{
    struct json json = {.out = answer->out};
    json_begin_document(&json);
    json_profile_members(&json, selection_of(growth));
    json_bool(&json, "enough_trees", growth->has_enough_trees);
    json_open(&json, "window", '{');
    json_number_or_null(&json, "from", growth->has_enough_trees, growth->from);
    json_number_or_null(&json, "to", growth->has_enough_trees, growth->to);
    json_close(&json, '}');
    struct numeral heap = number_change(growth->heap[OLD], growth->heap[NEW], false);
    struct numeral stacks = number_change(growth->stacks[OLD], growth->stacks[NEW], false);
    json_literal(&json, "heap_growth",
                 selection_has_timeline(selection_of(growth)) ? heap.string : "null");
    json_literal(&json, "stacks_growth",
                 selection_has_timeline(selection_of(growth)) ? stacks.string : "null");
    write_rows(answer, &json, growth, false);
    write_rows(answer, &json, growth, true);
    json_end_document(&json, answer->warnings);
}

void answer_growth(const struct answer *answer, const struct growth *growth)
{
    if (answer->layout == LAYOUT_CSV) {
        write_rows(answer, NULL, growth, false);
    } else if (answer->layout == LAYOUT_JSON) {
        write_json(answer, growth);
    } else {
        write_headline(answer, growth);
        prose_caveats(answer, &selection_of(growth)->provenance);
        if (growth->count) {
            writer_byte(answer->out, '\n');
            write_rows(answer, NULL, growth, false);
        }
        if (growth->stopped_count)
            write_stopped(answer, growth);
        write_advice(answer, growth);
    }
}
