#include "render/sheet.h"

#include "base/number.h"

static const struct sheet_column *titled_column(const struct sheet *sheet, unsigned cell)
{
    for (size_t i = 0; i < sheet->columns.count; i++)
        if (sheet->columns.list[i].cell == cell && sheet->columns.list[i].title)
            return &sheet->columns.list[i];
    return NULL;
}

struct sheet sheet_begin_table(struct writer *out, const struct table_style *style,
                               struct sheet_columns columns)
{
    struct sheet sheet = {.out = out, .is_table = true, .columns = columns, .table.style = style};
    for (unsigned cell = 0; cell < SHEET_MOST_CELLS; cell++) {
        const struct sheet_column *column = titled_column(&sheet, cell);
        if (column)
            table_add_column(&sheet.table, (struct column){column->title, column->kind});
    }
    return sheet;
}

struct sheet sheet_begin_csv(struct writer *out, struct sheet_columns columns)
{
    for (size_t i = 0, written = 0; i < columns.count; i++) {
        if (!columns.list[i].key)
            continue;
        writer_repeat(out, ',', written++ > 0);
        writer_string(out, columns.list[i].key);
    }
    writer_byte(out, '\n');
    return (struct sheet){.out = out, .columns = columns};
}

struct sheet sheet_begin_json(struct json *json, const char *key, struct sheet_columns columns)
{
    json_open(json, key, '[');
    return (struct sheet){.out = json->out, .json = json, .columns = columns};
}

void sheet_end(struct sheet *sheet)
{
    writer_fail(sheet->out, buffer_check(&sheet->texts));
    buffer_deinit(&sheet->texts);
    if (sheet->is_table)
        table_end(&sheet->table, sheet->out);
    if (sheet->json)
        json_close(sheet->json, ']');
}

/* Makes the cell of all that was appended to the texts from the start on. */
static void set(struct sheet *sheet, unsigned cell, enum cell_type type, size_t start)
{
    sheet->cells[cell] = (struct sheet_cell){type, sheet->tone, start, sheet->texts.length - start};
}

static void set_to(struct sheet *sheet, unsigned cell, enum cell_type type, struct text text)
{
    size_t start = sheet->texts.length;
    buffer_append_text(&sheet->texts, text);
    set(sheet, cell, type, start);
}

void sheet_text(struct sheet *sheet, unsigned cell, struct text text)
{
    set_to(sheet, cell, CELL_IS_TEXT, text);
}

void sheet_string(struct sheet *sheet, unsigned cell, const char *string)
{
    sheet_text(sheet, cell, text_of(string));
}

void sheet_format(struct sheet *sheet, unsigned cell, const char *format, ...)
{
    size_t start = sheet->texts.length;
    va_list values;
    va_start(values, format);
    buffer_vformat(&sheet->texts, format, values);
    va_end(values);
    set(sheet, cell, CELL_IS_TEXT, start);
}

void sheet_optional_text(struct sheet *sheet, unsigned cell, struct text text)
{
    if (text.length)
        sheet_text(sheet, cell, text);
}

void sheet_list(struct sheet *sheet, unsigned cell, struct text names)
{
    size_t start = sheet->texts.length;
    if (sheet->json)
        buffer_append_text(&sheet->texts, names);
    else
        buffer_append_joined(&sheet->texts, names, TEXT(", "));
    set(sheet, cell, sheet->json ? CELL_IS_LIST : CELL_IS_TEXT, start);
}

void sheet_number(struct sheet *sheet, unsigned cell, uint64_t number)
{
    struct numeral numeral = sheet->is_table ? number_grouped(number) : number_plain(number);
    set_to(sheet, cell, CELL_IS_LITERAL, (struct text){numeral.string, numeral.length});
}

void sheet_change(struct sheet *sheet, unsigned cell, uint64_t old, uint64_t new)
{
    struct numeral numeral = number_change(old, new, sheet->is_table);
    set_to(sheet, cell, CELL_IS_LITERAL, (struct text){numeral.string, numeral.length});
}

void sheet_bool(struct sheet *sheet, unsigned cell, bool value)
{
    set_to(sheet, cell, CELL_IS_LITERAL, value ? TEXT("true") : TEXT("false"));
}

void sheet_sparkline(struct sheet *sheet, unsigned cell, const uint64_t *values, size_t count)
{
    size_t start = sheet->texts.length;
    if (sheet->is_table)
        sparkline_append(&sheet->texts, values, count, sheet->table.style->unicode);
    set(sheet, cell, CELL_IS_TEXT, start);
}

void sheet_bar(struct sheet *sheet, unsigned cell, uint64_t part, uint64_t whole, size_t width)
{
    struct buffer bar = {0};
    if (sheet->is_table)
        bar_append(&bar, part, whole, width, sheet->table.style->unicode);
    sheet_text(sheet, cell, text_trim_end(buffer_text(&bar)));
    writer_fail(sheet->out, buffer_check(&bar));
    buffer_deinit(&bar);
}

void sheet_tone(struct sheet *sheet, unsigned cell, enum tone tone)
{
    sheet->cells[cell].tone = tone;
}

static struct text text_in(const struct sheet *sheet, const struct sheet_cell *cell)
{
    return text_upto(text_from(buffer_text(&sheet->texts), cell->start), cell->length);
}

static void write_csv_text(struct writer *out, struct text value)
{
    /* A semicolon is quoted too: it is the separator of many spreadsheets' locales. */
    bool needs_quotes = text_contains(value, TEXT(",")) || text_contains(value, TEXT("\"")) ||
                        text_contains(value, TEXT(";"));
    struct text start = text_trim_start(value);
    writer_repeat(out, '"', needs_quotes);
    writer_repeat(out, '\'', start.length && start.data[0] && strchr("=+-@", start.data[0]));
    while (value.length) {
        struct text plain = text_before(value, '"');
        writer_printable(out, plain);
        writer_repeat(out, '"', plain.length < value.length ? 2 : 0);
        value = text_from(value, plain.length + 1);
    }
    writer_repeat(out, '"', needs_quotes);
}

static void write_member(struct json *json, const char *key, const struct sheet_cell *cell,
                         struct text text)
{
    if (cell->type == CELL_IS_TEXT) {
        json_text(json, key, text);
    } else if (cell->type == CELL_IS_LIST) {
        json_open(json, key, '[');
        while (text.length)
            json_text(json, NULL, text_split(&text, '\n'));
        json_close(json, ']');
    } else {
        json_literal(json, key, "");
        writer_text(json->out, cell->type == CELL_IS_LITERAL ? text : TEXT("null"));
    }
}

static void write_fields(struct sheet *sheet)
{
    for (size_t i = 0, written = 0; i < sheet->columns.count; i++) {
        const struct sheet_column *column = &sheet->columns.list[i];
        const struct sheet_cell *cell = &sheet->cells[column->cell];
        if (!column->key)
            continue;
        if (sheet->json) {
            write_member(sheet->json, column->key, cell, text_in(sheet, cell));
            continue;
        }
        writer_repeat(sheet->out, ',', written++ > 0);
        if (cell->type == CELL_IS_TEXT)
            write_csv_text(sheet->out, text_in(sheet, cell));
        else
            writer_text(sheet->out, text_in(sheet, cell));
    }
}

void sheet_open_row(struct sheet *sheet)
{
    if (sheet->json)
        json_open(sheet->json, NULL, '{');
    if (!sheet->is_table)
        write_fields(sheet);
    for (unsigned cell = 0; sheet->is_table && cell < SHEET_MOST_CELLS; cell++)
        if (titled_column(sheet, cell))
            table_text(&sheet->table, sheet->cells[cell].tone, text_in(sheet, &sheet->cells[cell]));
    for (size_t i = 0; i < sheet->columns.count; i++)
        sheet->cells[sheet->columns.list[i].cell] = (struct sheet_cell){0};
    buffer_truncate(&sheet->texts, 0);
    sheet->tone = TONE_PLAIN;
}

void sheet_close_row(struct sheet *sheet)
{
    if (sheet->json)
        json_close(sheet->json, '}');
    else if (!sheet->is_table)
        writer_byte(sheet->out, '\n');
}

void sheet_row(struct sheet *sheet)
{
    sheet_open_row(sheet);
    sheet_close_row(sheet);
}
