#include "render/answers/answer.h"
#include "render/answers/cells.h"
#include "render/answers/prose.h"

#include <inttypes.h>

enum { CELL_CHANGE };

/* What changed and is no owner's. */
struct remainders {
    uint64_t unattributed[SIDES];
    uint64_t stacks[SIDES];
    size_t owner_count; /* of the rows that are left */
};

static const struct selection *selection_of(const struct diff *diff, enum side side)
{
    return diff->sides[side].view->selection;
}

static struct remainders remainders_of(const struct diff *diff)
{
    struct remainders remainders;
    for (enum side side = OLD; side < SIDES; side++) {
        const struct view_tree *tree = diff->sides[side].tree;
        remainders.unattributed[side] = tree->unattributed;
        remainders.stacks[side] = prose_stack_bytes(selection_of(diff, side), tree->snapshot);
    }
    const struct change *rows = diff->changes.rows;
    size_t count = diff->changes.count;
    for (; count && rows[count - 1].only_crosses_threshold; count--)
        for (enum side side = OLD; side < SIDES; side++)
            remainders.unattributed[side] += rows[count - 1].bytes[side];
    remainders.owner_count = count;
    return remainders;
}

static void set_change(struct sheet *sheet, const struct change *row)
{
    cells_change(sheet, CELL_CHANGE, row);
    sheet_tone(sheet, CELL_CHANGE, row->bytes[NEW] > row->bytes[OLD] ? TONE_BAD : TONE_GOOD);
}

static void add_change(const struct answer *answer, struct sheet *sheet, struct diff *diff,
                       struct change *row)
{
    writer_fail(answer->out, diff_find_caller(diff, row));
    set_change(sheet, row);
    for (enum count count = COUNT_BYTES; count < COUNT_KINDS; count++)
        if (diff->sides[OLD].tree->samples->knows[count] &&
            diff->sides[NEW].tree->samples->knows[count] &&
            !(sheet->is_table && count == selection_of(diff, NEW)->options.count))
            sheet_change(sheet, CELL_COUNTS + (unsigned)count, row->counts[count][OLD],
                         row->counts[count][NEW]);
    struct call_path path = {0};
    if (answer->shows_stacks)
        writer_fail(answer->out, diff_path(diff, row, &path));
    cells_open_row(answer, sheet, path, &row->caller);
    sheet_close_row(sheet);
}

/* A row that is no owner. Unless it has a name, it stands for so many more. */
static void add_remainder(struct sheet *sheet, const uint64_t bytes[SIDES], const char *name,
                          size_t more)
{
    if (name ? !change_size(bytes) : !more)
        return;
    set_change(sheet, &(struct change){.owner = SYMBOL_NAMED(name ? name : ""),
                                       .via = TEXT(""),
                                       .bytes = {bytes[OLD], bytes[NEW]}});
    sheet_tone(sheet, CELL_NAME, TONE_FAINT);
    if (!name)
        cells_more(sheet, more);
    sheet_row(sheet);
}

static void write_rows(const struct answer *answer, struct json *json, struct diff *diff)
{
    const struct changes *changes = &diff->changes;
    bool is_of_bytes = count_is_of_bytes(selection_of(diff, NEW)->options.count);
    const struct sheet_column columns[] = {
        CHANGE_COLUMNS(CELL_CHANGE, is_of_bytes ? "CHANGE (B)" : "CHANGE (BLOCKS)", "OLD", "NEW"),
        COUNT_COLUMN(COUNT_BYTES, NULL),
        OTHER_COUNT_COLUMNS,
        STACK_COLUMN(answer),
        KEY_COLUMN(CELL_CALLER, "caller"),
    };
    struct sheet sheet = answer_sheet(answer, json, "rows", SHEET_COLUMNS(columns));
    struct remainders remainders = remainders_of(diff);
    size_t count = sheet.is_table ? remainders.owner_count : changes->count;
    size_t shown = answer_shown(answer, count);
    for (size_t i = 0; i < shown; i++)
        add_change(answer, &sheet, diff, &changes->rows[i]);
    if (sheet.is_table) {
        uint64_t rest[SIDES] = {0};
        for (size_t i = shown; i < count; i++)
            for (enum side side = OLD; side < SIDES; side++)
                rest[side] += changes->rows[i].bytes[side];
        add_remainder(&sheet, rest, NULL, count - shown);
        add_remainder(&sheet, remainders.unattributed, UNATTRIBUTED, 0);
        add_remainder(&sheet, remainders.stacks, "(stack)", 0);
    }
    sheet_end(&sheet);
}

void answer_diff_rows(const struct answer *answer, struct json *json, struct diff *diff)
{
    if (diff) {
        write_rows(answer, json, diff);
    } else {
        json_open(json, "rows", '[');
        json_close(json, ']');
    }
}

static void write_headline(const struct answer *answer, const struct diff *diff)
{
    enum count count = selection_of(diff, NEW)->options.count;
    const char *unit = count == COUNT_BYTES ? "B" : count_words(count)->noun;
    const struct snapshot *old = diff->sides[OLD].tree->snapshot;
    const struct snapshot *new = diff->sides[NEW].tree->snapshot;
    for (enum side side = OLD; side < SIDES; side++) {
        const struct snapshot *snapshot = side == OLD ? old : new;
        ANSWER_SAY(answer, TONE_PLAIN, "%s: %s %s in %s, snapshot %" PRIu64,
                   side == OLD ? "Old" : "New", number_grouped(snapshot_total(snapshot)).string,
                   unit, profile_name(selection_of(diff, side)->profile), snapshot->number);
    }
    ANSWER_SAY(answer, TONE_STRONG, "The total changed by %s %s.",
               number_change(snapshot_total(old), snapshot_total(new), true).string, unit);
    if (old->extra != new->extra)
        ANSWER_SAY(answer, TONE_PLAIN, "That includes %s B of overhead, which has no owner.",
                   number_change(old->extra, new->extra, true).string);
    prose_caveats(answer, &selection_of(diff, NEW)->provenance);
    enum measure old_measure = selection_of(diff, OLD)->provenance.measure;
    if (old_measure != selection_of(diff, NEW)->provenance.measure)
        ANSWER_SAY(answer, TONE_PLAIN, "The old bytes are %s.", measure_meaning(old_measure));
    writer_byte(answer->out, '\n');
}

static void write_table(const struct answer *answer, struct diff *diff)
{
    const struct changes *changes = &diff->changes;
    struct remainders remainders = remainders_of(diff);
    write_headline(answer, diff);
    if (!remainders.owner_count)
        ANSWER_SAY(answer, TONE_PLAIN, "No owner changed.");
    if (remainders.owner_count || change_size(remainders.unattributed) ||
        change_size(remainders.stacks))
        write_rows(answer, NULL, diff);
    bool any_hidden = false;
    for (size_t i = 0; i < answer_shown(answer, remainders.owner_count); i++)
        any_hidden |= changes->rows[i].may_be_hidden;
    const char *unit = count_words(selection_of(diff, NEW)->options.count)->unit;
    writer_repeat(answer->out, '\n', any_hidden);
    if (any_hidden)
        ANSWER_SAY(answer, TONE_FAINT,
                   "0? may be hidden in a lump below Massif's threshold. Lumps hold %s %s on the "
                   "old side and %s %s on the new.",
                   number_grouped(diff->sides[OLD].tree->concealed).string, unit,
                   number_grouped(diff->sides[NEW].tree->concealed).string, unit);
    if (changes->count && text_equals(changes->rows->owner.name, TEXT("???")))
        prose_stripped_code(answer, diff->sides[NEW].view);
    prose_cut_stacks(answer, diff->sides[NEW].view, diff->sides[NEW].tree);
}

static void write_json_side(struct json *json, const char *key, const struct ranking *side)
{
    json_open(json, key, '{');
    json_profile_members(json, side->view->selection);
    json_number(json, "snapshot", side->tree->snapshot->number);
    json_number(json, "tree_bytes", side->tree->totals[COUNT_BYTES]);
    json_number(json, "unattributed", side->unattributed[COUNT_BYTES]);
    json_close(json, '}');
}

void answer_diff(const struct answer *answer, struct diff *diff)
{
    struct json json = {.out = answer->out};
    if (answer->layout == LAYOUT_JSON) {
        json_begin_document(&json);
        write_json_side(&json, "old", &diff->sides[OLD]);
        write_json_side(&json, "new", &diff->sides[NEW]);
        json_number(&json, "old_total", snapshot_total(diff->sides[OLD].tree->snapshot));
        json_number(&json, "new_total", snapshot_total(diff->sides[NEW].tree->snapshot));
        write_rows(answer, &json, diff);
        json_end_document(&json, answer->warnings);
    } else if (answer->layout == LAYOUT_CSV) {
        write_rows(answer, NULL, diff);
    } else {
        write_table(answer, diff);
    }
}
