/* Writes JSON that is valid UTF-8 and safe inside an HTML script element. It places the commas. */
#ifndef RENDER_JSON_H
#define RENDER_JSON_H

#include "base/warnings.h"
#include "base/writer.h"

/* Start from {.out = writer}. */
struct json {
    struct writer *out;
    bool needs_comma;
};

/* Every key is a member's name, which needs no escaping, or NULL for a value that has none. */
void json_open(struct json *json, const char *key, char bracket);
void json_close(struct json *json, char bracket);
/* A byte that is not UTF-8 becomes the four characters \xNN. */
void json_text(struct json *json, const char *key, struct text value);
void json_string(struct json *json, const char *key, const char *value);
void json_number(struct json *json, const char *key, uint64_t value);
void json_number_or_null(struct json *json, const char *key, bool is_known, uint64_t value);
void json_bool(struct json *json, const char *key, bool value);
/* A value that is JSON already, such as "null" or "-1.5". */
void json_literal(struct json *json, const char *key, const char *literal);

/* Every document is one object that starts with "schema" and ends with "warnings". */
void json_begin_document(struct json *json);
void json_end_document(struct json *json, const struct warnings *warnings);

#endif
