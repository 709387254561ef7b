/* Rows of named fields, written as an array of JSON objects or as CSV from the same calls. */
#ifndef RENDER_ROWS_H
#define RENDER_ROWS_H

#include "render/json.h"

struct rows {
    struct writer *out;
    struct json *json; /* NULL for CSV */
    const char *const *columns;
    size_t next_column;
};

/* The columns end with NULL. Each row must give one field for each, in order. */
struct rows rows_begin_json(struct json *json, const char *key, const char *const *columns);
struct rows rows_begin_csv(struct writer *out, const char *const *columns);
void rows_end(struct rows *rows);

/* In CSV, text that a spreadsheet would take for a formula gets a ' in front. */
void rows_text(struct rows *rows, struct text value);
void rows_number(struct rows *rows, uint64_t value);
/* A number or a truth value, spelt as in JSON. NULL is null, or an empty field. */
void rows_literal(struct rows *rows, const char *literal);
/* These two write null for what is empty or 0. */
void rows_optional_text(struct rows *rows, struct text value);
void rows_optional_number(struct rows *rows, uint64_t value);
/* For a field that the caller writes through rows->json: returns its key. */
const char *rows_begin_field(struct rows *rows);
/* Before this, a JSON row can be given further members through rows->json. */
void rows_end_row(struct rows *rows);

#endif
