#include "render/rows.h"

#include "base/number.h"

struct rows rows_begin_json(struct json *json, const char *key, const char *const *columns)
{
    json_open(json, key, '[');
    return (struct rows){json->out, json, columns, 0};
}

struct rows rows_begin_csv(struct writer *out, const char *const *columns)
{
    for (size_t i = 0; columns[i]; i++) {
        writer_string(out, columns[i]);
        writer_byte(out, columns[i + 1] ? ',' : '\n');
    }
    return (struct rows){out, NULL, columns, 0};
}

void rows_end(struct rows *rows)
{
    if (rows->json)
        json_close(rows->json, ']');
}

const char *rows_begin_field(struct rows *rows)
{
    if (rows->json && !rows->next_column)
        json_open(rows->json, NULL, '{');
    else if (!rows->json && rows->next_column)
        writer_byte(rows->out, ',');
    return rows->columns[rows->next_column++];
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

void rows_text(struct rows *rows, struct text value)
{
    const char *key = rows_begin_field(rows);
    if (rows->json)
        json_text(rows->json, key, value);
    else
        write_csv_text(rows->out, value);
}

void rows_literal(struct rows *rows, const char *literal)
{
    const char *key = rows_begin_field(rows);
    if (rows->json)
        json_literal(rows->json, key, literal ? literal : "null");
    else if (literal)
        writer_string(rows->out, literal);
}

void rows_number(struct rows *rows, uint64_t value)
{
    rows_literal(rows, number_plain(value).string);
}

void rows_optional_text(struct rows *rows, struct text value)
{
    if (value.length)
        rows_text(rows, value);
    else
        rows_literal(rows, NULL);
}

void rows_optional_number(struct rows *rows, uint64_t value)
{
    rows_literal(rows, value ? number_plain(value).string : NULL);
}

void rows_end_row(struct rows *rows)
{
    if (rows->json)
        json_close(rows->json, '}');
    else
        writer_byte(rows->out, '\n');
    rows->next_column = 0;
}
