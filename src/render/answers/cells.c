#include "render/answers/cells.h"

#include <stdlib.h>

void cells_symbol(struct sheet *sheet, const char *prefix, const struct symbol *symbol)
{
    if (!sheet->is_table) {
        sheet_text(sheet, CELL_NAME, symbol->name);
        sheet_optional_text(sheet, CELL_FILE, symbol->file);
        if (symbol->line)
            sheet_number(sheet, CELL_LINE, symbol->line);
        sheet_optional_text(sheet, CELL_OBJECT, symbol->object);
        return;
    }
    struct buffer text = {0};
    buffer_append_text(&text, text_of(prefix));
    buffer_append_text(&text, symbol->name);
    sheet_text(sheet, CELL_NAME, buffer_text(&text));
    buffer_truncate(&text, 0);
    symbol_write_location(symbol, &text);
    sheet_text(sheet, CELL_LOCATION, buffer_text(&text));
    sheet_tone(sheet, CELL_LOCATION, TONE_FAINT);
    writer_fail(sheet->out, buffer_check(&text));
    buffer_deinit(&text);
}

void cells_owner(struct sheet *sheet, const char *prefix, const struct symbol *owner,
                 struct text via)
{
    cells_symbol(sheet, prefix, owner);
    sheet_list(sheet, CELL_VIA, via);
    sheet_tone(sheet, CELL_VIA, TONE_FAINT);
    if (owner->address)
        sheet_string(sheet, CELL_ADDRESS, number_address(owner->address).string);
}

void cells_counts(struct sheet *sheet, const struct view_tree *tree, enum count ranked,
                  const uint64_t amounts[COUNT_KINDS])
{
    for (enum count count = COUNT_BYTES; count < COUNT_KINDS; count++)
        if (tree->samples->knows[count] && !(sheet->is_table && count == ranked))
            sheet_number(sheet, CELL_COUNTS + (unsigned)count, amounts[count]);
}

void cells_change(struct sheet *sheet, unsigned change_cell, const struct change *change)
{
    cells_owner(sheet, "", &change->owner, change->via);
    sheet_change(sheet, change_cell, change->bytes[OLD], change->bytes[NEW]);
    sheet_optional_text(sheet, CELL_CALLER, change->caller.name);
    sheet_bool(sheet, CELL_MAY_BE_HIDDEN, change->may_be_hidden);
    for (enum side side = OLD; side < SIDES; side++)
        if (sheet->is_table && change->may_be_hidden && !change->bytes[side])
            sheet_string(sheet, CELL_OLD + (unsigned)side, "0?");
        else
            sheet_number(sheet, CELL_OLD + (unsigned)side, change->bytes[side]);
}

void cells_caller_row(struct sheet *sheet, const struct symbol *caller)
{
    if (!sheet->is_table || !caller->name.length)
        return;
    sheet->tone = TONE_FAINT;
    cells_symbol(sheet, "  from ", caller);
    sheet_row(sheet);
}

void cells_more(struct sheet *sheet, size_t count)
{
    sheet_format(sheet, CELL_NAME, "(%zu more)", count);
    sheet_tone(sheet, CELL_NAME, TONE_FAINT);
}

static void write_json_path(struct json *json, const struct call_path *path, bool has_old_bytes)
{
    const struct sheet_column columns[] = {
        SYMBOL_COLUMNS(NULL),
        KEY_COLUMN(CELL_OLD, has_old_bytes ? "old" : NULL),
        KEY_COLUMN(CELL_NEW, has_old_bytes ? "new" : "bytes"),
    };
    struct sheet sheet = sheet_begin_json(json, "stack", SHEET_COLUMNS(columns));
    for (size_t i = 0; i < path->length; i++) {
        cells_symbol(&sheet, "", &path->frames[i].symbol);
        sheet_number(&sheet, CELL_OLD, path->frames[i].old_amount);
        sheet_number(&sheet, CELL_NEW, path->frames[i].amount);
        sheet_row(&sheet);
    }
    sheet_end(&sheet);
}

static bool is_same_function(const struct symbol *a, const struct symbol *b)
{
    return text_equals(a->name, b->name) && text_equals(a->file, b->file) &&
           text_equals(a->object, b->object) && a->address == b->address;
}

/* Runtime frames between the user's own would bury the path, and so would recursion. */
static void write_caller_rows(struct sheet *sheet, struct call_path *path, struct buffer *name)
{
    struct path_frame *frames = path->frames;
    size_t count = path->length > 0;
    for (size_t i = 1; i < path->length; i++)
        if (frames[i].is_users || !frames->is_users)
            frames[count++] = frames[i];
    for (size_t first = 1, end; first < count; first = end) {
        struct symbol symbol = frames[first].symbol;
        for (end = first + 1; end < count && is_same_function(&symbol, &frames[end].symbol);)
            end++;
        buffer_truncate(name, 0);
        buffer_append_text(name, symbol.name);
        if (end - first > 1)
            buffer_format(name, " (%zu times)", end - first);
        symbol.name = buffer_text(name);
        cells_caller_row(sheet, &symbol);
    }
}

void cells_open_row(const struct answer *answer, struct sheet *sheet, struct call_path path,
                    const struct symbol *caller)
{
    bool has_old_bytes = sheet->cells[CELL_OLD].type != CELL_IS_UNSET;
    struct buffer names = {0};
    for (size_t i = 0; i < path.length; i++) {
        buffer_append_text(&names, i ? TEXT(" <- ") : TEXT(""));
        buffer_append_text(&names, path.frames[i].symbol.name);
    }
    sheet_text(sheet, CELL_STACK, buffer_text(&names));
    sheet_open_row(sheet);
    if (!answer->shows_stacks && caller)
        cells_caller_row(sheet, caller);
    if (answer->shows_stacks && sheet->json)
        write_json_path(sheet->json, &path, has_old_bytes);
    if (sheet->is_table)
        write_caller_rows(sheet, &path, &names);
    writer_fail(sheet->out, buffer_check(&names));
    buffer_deinit(&names);
    free(path.frames);
}
