#include "render/answers/parts.h"

#include <inttypes.h>

static void add_figures(struct table *table, const uint64_t bytes[SIDES], bool may_be_hidden)
{
    table_string(table, bytes[NEW] > bytes[OLD] ? TONE_BAD : TONE_GOOD,
                 answer_change(bytes, true).string);
    for (size_t side = OLD; side < SIDES; side++) {
        struct numeral figure = number_grouped(bytes[side]);
        table_string(table, TONE_PLAIN, may_be_hidden && !bytes[side] ? "0?" : figure.string);
    }
}

static void write_changes(const struct answer *answer, const struct ranking sides[SIDES],
                          const struct diff *diff, size_t shown)
{
    static const struct column columns[] = {
        {"CHANGE (B)", COLUMN_FIGURE}, {"OLD", COLUMN_FIGURE},    {"NEW", COLUMN_FIGURE},
        {"OWNER", COLUMN_NAME},        {"LOCATION", COLUMN_PATH}, {0},
    };
    struct table table = table_begin(&answer->style, columns);
    uint64_t rest[SIDES] = {0};
    bool any_hidden = false;
    for (size_t i = 0; i < diff->count; i++) {
        const struct change *row = &diff->rows[i];
        if (i < shown) {
            add_figures(&table, row->bytes, row->may_be_hidden);
            answer_owner_cells(&table, TONE_PLAIN, "", &row->owner);
            any_hidden |= row->may_be_hidden;
        } else {
            rest[OLD] += row->bytes[OLD];
            rest[NEW] += row->bytes[NEW];
        }
    }
    if (shown < diff->count) {
        add_figures(&table, rest, false);
        table_format(&table, TONE_FAINT, "(%zu more)", diff->count - shown);
        table_string(&table, TONE_FAINT, "");
    }
    const uint64_t unattributed[SIDES] = {sides[OLD].attribution.unattributed,
                                          sides[NEW].attribution.unattributed};
    if (change_size(unattributed)) {
        add_figures(&table, unattributed, false);
        table_string(&table, TONE_FAINT, UNATTRIBUTED);
        table_string(&table, TONE_FAINT, "");
    }
    table_end(&table, answer->out);
    if (!any_hidden)
        return;
    writer_byte(answer->out, '\n');
    table_paragraph(&answer->style, TONE_FAINT, answer->out,
                    "0? may be hidden in a lump below Massif's threshold. Lumps hold %s B on the "
                    "old side and %s B on the new.",
                    number_grouped(unattributed[OLD]).string,
                    number_grouped(unattributed[NEW]).string);
}

static void write_table(const struct answer *answer, const struct ranking sides[SIDES],
                        const struct diff *diff, size_t shown)
{
    uint64_t totals[SIDES];
    for (size_t side = OLD; side < SIDES; side++) {
        totals[side] = snapshot_total(&sides[side].tree.snapshot);
        table_paragraph(
            &answer->style, TONE_PLAIN, answer->out, "%s: %s B in %s, snapshot %" PRIu64,
            side == OLD ? "Old" : "New", number_grouped(totals[side]).string,
            profile_name(sides[side].selection->profile), sides[side].tree.snapshot.number);
    }
    table_paragraph(&answer->style, TONE_STRONG, answer->out, "The total changed by %s B.",
                    answer_change(totals, true).string);
    answer_caveats(answer, &sides[NEW].selection->provenance);
    if (sides[OLD].selection->provenance.measure != sides[NEW].selection->provenance.measure)
        table_paragraph(&answer->style, TONE_PLAIN, answer->out, "The old bytes are %s.",
                        measure_meaning(sides[OLD].selection->provenance.measure));
    writer_byte(answer->out, '\n');
    if (diff->count)
        write_changes(answer, sides, diff, shown);
    else
        table_paragraph(&answer->style, TONE_PLAIN, answer->out, "No owner changed.");
}

static void write_json_side(struct json *json, const char *key, const struct ranking *side)
{
    json_open(json, key, '{');
    answer_profile_members(json, side->selection);
    json_number(json, "snapshot", side->tree.snapshot.number);
    json_number(json, "tree_bytes", side->attribution.total);
    json_number(json, "unattributed", side->attribution.unattributed);
    json_close(json, '}');
}

void answer_diff(const struct answer *answer, const struct ranking sides[SIDES],
                 const struct diff *diff)
{
    static const char *const fields[] = {CHANGE_COLUMNS, NULL};
    size_t shown = answer_shown(answer, diff->count);
    if (answer->layout == LAYOUT_CSV) {
        answer_change_rows(rows_begin_csv(answer->out, fields), diff->rows, shown);
    } else if (answer->layout == LAYOUT_JSON) {
        struct json json = {.out = answer->out};
        json_begin_document(&json);
        write_json_side(&json, "old", &sides[OLD]);
        write_json_side(&json, "new", &sides[NEW]);
        json_number(&json, "old_total", snapshot_total(&sides[OLD].tree.snapshot));
        json_number(&json, "new_total", snapshot_total(&sides[NEW].tree.snapshot));
        answer_change_rows(rows_begin_json(&json, "rows", fields), diff->rows, shown);
        json_end_document(&json, answer->warnings);
    } else {
        write_table(answer, sides, diff, shown);
    }
}
