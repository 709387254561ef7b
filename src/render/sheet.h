/*
 * Rows that are written as a table, JSON or CSV from one list of columns. A row's cells are set by
 * number, in any order. Those that are left unset are blank in a table, and null otherwise.
 */
#ifndef RENDER_SHEET_H
#define RENDER_SHEET_H

#include "render/json.h"
#include "render/table.h"

enum { SHEET_MOST_CELLS = 32 };

/* JSON and CSV follow the order of the list, and a table that of the cells' numbers. */
struct sheet_column {
    size_t cell;
    const char *key;   /* NULL to leave it out of JSON and CSV */
    const char *title; /* NULL to leave it out of a table */
    enum column_kind kind;
};

struct sheet_columns {
    const struct sheet_column *list;
    size_t count;
};

#define SHEET_COLUMNS(array) ((struct sheet_columns){array, COUNT_OF(array)})

/* The writer keeps any failure. */
struct sheet {
    struct writer *out;
    struct json *json; /* NULL unless it is JSON */
    bool is_table;
    struct sheet_columns columns;
    struct table table;
    struct buffer texts;
    struct sheet_cell {
        enum cell_type { CELL_IS_UNSET, CELL_IS_LITERAL, CELL_IS_TEXT, CELL_IS_LIST } type;
        enum tone tone;
        size_t start; /* in the texts */
        size_t length;
    } cells[SHEET_MOST_CELLS];
    enum tone tone; /* of the cells that are set from now on; TONE_PLAIN after each row */
};

/* The columns must outlive the sheet. */
struct sheet sheet_begin_table(struct writer *out, const struct table_style *style,
                               struct sheet_columns columns);
struct sheet sheet_begin_csv(struct writer *out, struct sheet_columns columns);
/* As an array of objects. */
struct sheet sheet_begin_json(struct json *json, const char *key, struct sheet_columns columns);
void sheet_end(struct sheet *sheet);

/* In CSV, text that a spreadsheet would take for a formula gets a ' in front. */
void sheet_text(struct sheet *sheet, unsigned cell, struct text text);
void sheet_string(struct sheet *sheet, unsigned cell, const char *string);
void sheet_format(struct sheet *sheet, unsigned cell, const char *format, ...) PRINTF_LIKE(3, 4);
/* Leaves the cell unset if the text is empty. */
void sheet_optional_text(struct sheet *sheet, unsigned cell, struct text text);
/* Names that are joined by line feeds: an array in JSON, and otherwise joined by commas. */
void sheet_list(struct sheet *sheet, unsigned cell, struct text names);
/* A table groups the digits. */
void sheet_number(struct sheet *sheet, unsigned cell, uint64_t number);
/* New less old. A table groups the digits, and gives a rise its sign too. */
void sheet_change(struct sheet *sheet, unsigned cell, uint64_t old, uint64_t new);
void sheet_bool(struct sheet *sheet, unsigned cell, bool value);
/* A bar for each value, scaled to the largest. */
void sheet_sparkline(struct sheet *sheet, unsigned cell, const uint64_t *values, size_t count);
/* A bar of up to so many columns, for a part of the whole. */
void sheet_bar(struct sheet *sheet, unsigned cell, uint64_t part, uint64_t whole, size_t width);
/* Changes the tone of a cell that is set. */
void sheet_tone(struct sheet *sheet, unsigned cell, enum tone tone);

/* Writes the row, and unsets its cells. */
void sheet_row(struct sheet *sheet);
/* The same in two steps, between which a JSON row can be given further members. */
void sheet_open_row(struct sheet *sheet);
void sheet_close_row(struct sheet *sheet);

#endif
