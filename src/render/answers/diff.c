#include "analyze/advice.h"
#include "render/answers/headline.h"
#include "render/answers/parts.h"
#include "render/answers/stacks.h"

#include <inttypes.h>

enum { NAME_COLUMN = 3 + COUNT_KINDS };

struct comparison {
    const struct answer *answer;
    const struct ranking *sides;
    const struct diff *diff;
    const struct diff_stacks *stacks;
    size_t shown;
    uint64_t unattributed[SIDES];
    uint64_t stack_bytes[SIDES];
};

static bool both_know(const struct comparison *work, enum count count)
{
    return work->sides[OLD].knows[count] && work->sides[NEW].knows[count];
}

static struct call_stack stack_of(const struct comparison *work, size_t row)
{
    struct call_stack stack = {0};
    writer_fail(work->answer->out, diff_stacks_get(work->stacks, row, &stack));
    return stack;
}

static void add_figures(struct table *table, const uint64_t bytes[SIDES], bool may_be_hidden)
{
    table_string(table, bytes[NEW] > bytes[OLD] ? TONE_BAD : TONE_GOOD,
                 answer_change(bytes, true).string);
    for (size_t side = OLD; side < SIDES; side++) {
        struct numeral figure = number_grouped(bytes[side]);
        table_string(table, TONE_PLAIN, may_be_hidden && !bytes[side] ? "0?" : figure.string);
    }
}

static void add_change(const struct comparison *work, struct table *table, size_t index)
{
    const struct change *row = &work->diff->rows[index];
    add_figures(table, row->bytes, row->may_be_hidden);
    for (enum count count = COUNT_BYTES; count < COUNT_KINDS; count++) {
        struct numeral change = answer_change(row->counts[count], true);
        table_string(table, TONE_PLAIN,
                     both_know(work, count) && count != work->sides->selection->options.count
                         ? change.string
                         : "");
    }
    answer_owner_cells(table, TONE_PLAIN, "", &row->owner);
    answer_via_cell(table, row->via);
    if (work->stacks) {
        struct call_stack stack = stack_of(work, index);
        stack_write_rows(table, &stack, NAME_COLUMN);
    }
}

static void add_remainder(struct table *table, const uint64_t bytes[SIDES], const char *name)
{
    add_figures(table, bytes, false);
    table_blanks(table, COUNT_KINDS);
    table_string(table, TONE_FAINT, name);
    table_blanks(table, 2);
}

static void write_changes(const struct comparison *work)
{
    const struct answer *answer = work->answer;
    const struct ranking *sides = work->sides;
    const struct diff *diff = work->diff;
    const struct column columns[] = {
        {count_is_of_bytes(sides->selection->options.count) ? "CHANGE (B)" : "CHANGE (BLOCKS)",
         COLUMN_FIGURE},
        {"OLD", COLUMN_FIGURE},
        {"NEW", COLUMN_FIGURE},
        COUNT_TABLE_COLUMNS,
        {"OWNER", COLUMN_NAME},
        {"LOCATION", COLUMN_PATH},
        {"VIA", COLUMN_NOTE},
        {0},
    };
    struct table table = table_begin(&answer->style, columns);
    uint64_t rest[SIDES] = {0};
    bool any_hidden = false;
    for (size_t i = 0; i < diff->count; i++) {
        if (i < work->shown) {
            add_change(work, &table, i);
            any_hidden |= diff->rows[i].may_be_hidden;
        } else {
            rest[OLD] += diff->rows[i].bytes[OLD];
            rest[NEW] += diff->rows[i].bytes[NEW];
        }
    }
    if (work->shown < diff->count)
        add_remainder(&table, rest, answer_more(diff->count - work->shown).string);
    if (change_size(work->unattributed))
        add_remainder(&table, work->unattributed, UNATTRIBUTED);
    if (change_size(work->stack_bytes))
        add_remainder(&table, work->stack_bytes, "(stack)");
    table_end(&table, answer->out);
    if (!any_hidden)
        return;
    const char *unit = count_words(sides->selection->options.count)->unit;
    writer_byte(answer->out, '\n');
    table_paragraph(&answer->style, TONE_FAINT, answer->out,
                    "0? may be hidden in a lump below Massif's threshold. Lumps hold %s %s on the "
                    "old side and %s %s on the new.",
                    number_grouped(sides[OLD].attribution.concealed).string, unit,
                    number_grouped(sides[NEW].attribution.concealed).string, unit);
}

static void write_table(const struct comparison *work)
{
    const struct answer *answer = work->answer;
    const struct ranking *sides = work->sides;
    enum count count = sides->selection->options.count;
    const char *unit = count == COUNT_BYTES ? "B" : count_words(count)->noun;
    uint64_t totals[SIDES];
    for (size_t side = OLD; side < SIDES; side++) {
        totals[side] = snapshot_total(&sides[side].tree.snapshot);
        table_paragraph(
            &answer->style, TONE_PLAIN, answer->out, "%s: %s %s in %s, snapshot %" PRIu64,
            side == OLD ? "Old" : "New", number_grouped(totals[side]).string, unit,
            profile_name(sides[side].selection->profile), sides[side].tree.snapshot.number);
    }
    table_paragraph(&answer->style, TONE_STRONG, answer->out, "The total changed by %s %s.",
                    answer_change(totals, true).string, unit);
    const uint64_t extra[SIDES] = {sides[OLD].tree.snapshot.extra, sides[NEW].tree.snapshot.extra};
    if (change_size(extra))
        table_paragraph(&answer->style, TONE_PLAIN, answer->out,
                        "That includes %s B of overhead, which has no owner.",
                        answer_change(extra, true).string);
    answer_caveats(answer, &sides[NEW].selection->provenance);
    if (sides[OLD].selection->provenance.measure != sides[NEW].selection->provenance.measure)
        table_paragraph(&answer->style, TONE_PLAIN, answer->out, "The old bytes are %s.",
                        measure_meaning(sides[OLD].selection->provenance.measure));
    writer_byte(answer->out, '\n');
    if (!work->diff->count)
        table_paragraph(&answer->style, TONE_PLAIN, answer->out, "No owner changed.");
    if (work->diff->count || change_size(work->unattributed) || change_size(work->stack_bytes))
        write_changes(work);
    if (work->diff->count && text_equals(work->diff->rows->owner.name, TEXT("???")))
        table_paragraph(&answer->style, TONE_PLAIN, answer->out, "The %s.",
                        advice_for_stripped_code(sides[NEW].owners.rules.naming));
}

static void write_rows(const struct comparison *work, struct rows rows)
{
    for (size_t i = 0; i < work->shown; i++) {
        const struct change *row = &work->diff->rows[i];
        answer_change_fields(&rows, row);
        for (enum count count = COUNT_BLOCKS; count < COUNT_KINDS; count++) {
            struct numeral change = answer_change(row->counts[count], false);
            rows_literal(&rows, both_know(work, count) ? change.string : NULL);
        }
        if (work->stacks) {
            struct call_stack stack = stack_of(work, i);
            stack_write_field(&rows, &stack, true);
        }
        rows_end_row(&rows);
    }
    rows_end(&rows);
}

static void write_json_side(struct json *json, const char *key, const struct ranking *side)
{
    json_open(json, key, '{');
    answer_profile_members(json, side->selection);
    json_number(json, "snapshot", side->tree.snapshot.number);
    json_number(json, "tree_bytes", side->totals[COUNT_BYTES]);
    json_number(json, "unattributed", side->unattributed[COUNT_BYTES]);
    json_close(json, '}');
}

void answer_diff(const struct answer *answer, const struct ranking sides[SIDES],
                 const struct diff *diff, const struct diff_stacks *stacks)
{
    const char *const fields[] = {CHANGE_COLUMNS, COUNT_COLUMNS, stacks ? "stack" : NULL, NULL};
    struct comparison work = {.answer = answer,
                              .sides = sides,
                              .diff = diff,
                              .stacks = stacks,
                              .shown = answer_shown(answer, diff->count)};
    for (size_t side = OLD; side < SIDES; side++) {
        work.unattributed[side] = sides[side].attribution.unattributed;
        work.stack_bytes[side] = headline_stack_bytes(sides[side].selection, &sides[side].tree);
    }
    if (answer->layout == LAYOUT_CSV) {
        write_rows(&work, rows_begin_csv(answer->out, fields));
    } else if (answer->layout == LAYOUT_JSON) {
        struct json json = {.out = answer->out};
        json_begin_document(&json);
        write_json_side(&json, "old", &sides[OLD]);
        write_json_side(&json, "new", &sides[NEW]);
        json_number(&json, "old_total", snapshot_total(&sides[OLD].tree.snapshot));
        json_number(&json, "new_total", snapshot_total(&sides[NEW].tree.snapshot));
        write_rows(&work, rows_begin_json(&json, "rows", fields));
        json_end_document(&json, answer->warnings);
    } else {
        write_table(&work);
    }
}
