#include "render/answers/answer.h"
#include "render/answers/cells.h"
#include "render/answers/prose.h"

/* A rise is told of above these parts of its own size, and for lumps of the heap. */
enum { NOTABLE_RISE = 20, NOTABLE_LUMPS = 50 };

enum { CELL_GROWTH, CELL_RATE, CELL_OVER_TIME, CELL_FROM, CELL_TO, CELL_CALLER };

static const struct {
    const char *title;
    double time;
} rates[] = {
    [TIME_INSTRUCTIONS] = {"PER 1M INSTR", 1e6},
    [TIME_MILLISECONDS] = {"PER SECOND", 1e3},
    [TIME_BYTES] = {"PER MiB OF TIME", 1 << 20},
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
        json_literal(json, "bytes",
                     growth_knows_size(growth, sizes, tree) ? number_plain(sizes[tree]).string
                                                            : "null");
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void add_grower(const struct answer *answer, struct sheet *sheet,
                       const struct growth *growth, const struct grower *row)
{
    enum count count = selection_of(growth)->options.count;
    double rate = (double)row->growth / (double)(growth->to - growth->from) *
                  rates[selection_of(growth)->profile->header.time_unit].time;
    uint64_t bars[SUMMARY_SLICES] = {0};
    growth_slice(growth, grower_sizes(growth, row), bars, SUMMARY_SLICES);
    sheet_change(sheet, CELL_GROWTH, 0, row->growth);
    sheet_tone(sheet, CELL_GROWTH, TONE_BAD);
    if (rate < 10)
        sheet_format(sheet, CELL_RATE, "%s%s", number_fixed(rate, 3).string,
                     count_is_of_bytes(count) ? " B" : "");
    else
        sheet_string(sheet, CELL_RATE, count_briefly(count, number_round(rate)).string);
    sheet_sparkline(sheet, CELL_OVER_TIME, bars, SUMMARY_SLICES);
    sheet_number(sheet, CELL_FROM, growth->from);
    sheet_number(sheet, CELL_TO, growth->to);
    cells_owner(sheet, "", &row->owner, row->via);
    sheet_optional_text(sheet, CELL_CALLER, row->caller.name);
    if (answer->shows_stacks) {
        struct call_path path = {0};
        writer_fail(answer->out, grower_path(growth, row, &path));
        cells_open_row_with_path(sheet, &path, false);
    } else {
        sheet_open_row(sheet);
    }
    if (sheet->json)
        write_series(sheet->json, growth, grower_sizes(growth, row));
    sheet_close_row(sheet);
    if (sheet->is_table && !answer->shows_stacks && row->caller.name.length) {
        cells_symbol(sheet, "  from ", &row->caller);
        sheet_row(sheet);
    }
}

static void write_rows(const struct answer *answer, struct json *json, const struct growth *growth)
{
    const struct selection *selection = selection_of(growth);
    const struct sheet_column columns[] = {
        SYMBOL_COLUMNS("OWNER"),
        FIGURE_COLUMN(CELL_GROWTH, "growth",
                      count_is_of_bytes(selection->options.count) ? "GROWTH (B)"
                                                                  : "GROWTH (BLOCKS)"),
        FIGURE_COLUMN(CELL_RATE, NULL, rates[selection->profile->header.time_unit].title),
        {CELL_OVER_TIME, NULL, "OVER TIME", COLUMN_WORD},
        KEY_COLUMN(CELL_FROM, "from"),
        KEY_COLUMN(CELL_TO, "to"),
        VIA_COLUMNS,
        KEY_COLUMN(CELL_CALLER, "caller"),
        STACK_COLUMN(answer),
    };
    struct sheet sheet = answer_sheet(answer, json, "rows", SHEET_COLUMNS(columns));
    size_t shown = answer_shown(answer, growth->count);
    uint64_t rest = 0;
    for (size_t i = 0; i < growth->count; i++)
        if (i < shown)
            add_grower(answer, &sheet, growth, &growth->rows[i]);
        else
            rest = number_add_saturating(rest, growth->rows[i].growth);
    if (sheet.is_table && shown < growth->count) {
        sheet.tone = TONE_FAINT;
        sheet_change(&sheet, CELL_GROWTH, 0, rest);
        cells_more(&sheet, growth->count - shown);
        sheet_row(&sheet);
    }
    sheet_end(&sheet);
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
    for (size_t i = 0; i < answer_shown(answer, growth->count); i++)
        if (grower_is_offset(growth, &growth->rows[i]))
            ANSWER_SAY(answer, TONE_PLAIN,
                       "In all, %.*s stays level: its other paths fell as these rose, as when "
                       "a cache replaces its entries.",
                       TEXT_ARGS(growth->rows[i].owner.name));
    if (growth->count && text_equals(growth->rows->owner.name, TEXT("???")))
        ANSWER_SAY(answer, TONE_PLAIN, "The %s.",
                   prose_advice_for_stripped_code(growth->history.view->rules.naming));
    if (answer->is_part || (growth->count ? answer->shows_stacks : !has_risen(growth->heap)))
        return;
    writer_byte(answer->out, '\n');
    if (growth->count)
        ANSWER_SAY(answer, TONE_FAINT, "Next: --stacks shows the call path that grows.");
    else
        ANSWER_SAY(answer, TONE_FAINT, "Next: 'msprint diff --at=%s --at=%s FILE' shows who rose.",
                   number_plain(selection->detailed[growth->first_tree].number).string,
                   number_plain(selection->detailed[growth->last_tree].number).string);
}

static void write_json(const struct answer *answer, const struct growth *growth)
{
    struct json json = {.out = answer->out};
    json_begin_document(&json);
    json_profile_members(&json, selection_of(growth));
    json_bool(&json, "enough_trees", growth->has_enough_trees);
    json_open(&json, "window", '{');
    struct numeral from = number_plain(growth->from);
    struct numeral to = number_plain(growth->to);
    json_literal(&json, "from", growth->has_enough_trees ? from.string : "null");
    json_literal(&json, "to", growth->has_enough_trees ? to.string : "null");
    json_close(&json, '}');
    struct numeral heap = number_change(growth->heap[OLD], growth->heap[NEW], false);
    struct numeral stacks = number_change(growth->stacks[OLD], growth->stacks[NEW], false);
    json_literal(&json, "heap_growth",
                 selection_has_timeline(selection_of(growth)) ? heap.string : "null");
    json_literal(&json, "stacks_growth",
                 selection_has_timeline(selection_of(growth)) ? stacks.string : "null");
    write_rows(answer, &json, growth);
    json_end_document(&json, answer->warnings);
}

void answer_growth(const struct answer *answer, const struct growth *growth)
{
    if (answer->layout == LAYOUT_CSV) {
        write_rows(answer, NULL, growth);
    } else if (answer->layout == LAYOUT_JSON) {
        write_json(answer, growth);
    } else {
        write_headline(answer, selection_of(growth), growth);
        prose_caveats(answer, &selection_of(growth)->provenance);
        if (growth->count) {
            writer_byte(answer->out, '\n');
            write_rows(answer, NULL, growth);
        }
        write_advice(answer, growth);
    }
}
