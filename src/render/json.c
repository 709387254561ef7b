#include "render/json.h"

#include "base/number.h"

enum { SCHEMA = 1 };

static void write_key(struct json *json, const char *key)
{
    writer_byte(json->out, '"');
    writer_string(json->out, key);
    writer_text(json->out, TEXT("\":"));
}

static inline void begin_value(struct json *json, const char *key)
{
    if (json->needs_comma)
        writer_byte(json->out, ',');
    json->needs_comma = true;
    if (key)
        write_key(json, key);
}

void json_open(struct json *json, const char *key, char bracket)
{
    begin_value(json, key);
    writer_byte(json->out, bracket);
    json->needs_comma = false;
}

void json_close(struct json *json, char bracket)
{
    writer_byte(json->out, bracket);
    json->needs_comma = true;
}

/* "</" and "<!" are what can end a script element or change how it is read. */
static size_t plain_length(struct text text)
{
    size_t length = 0;
    for (; length < text.length; length++) {
        unsigned char byte = (unsigned char)text.data[length];
        bool opens_markup = byte == '<' && length + 1 < text.length &&
                            (text.data[length + 1] == '/' || text.data[length + 1] == '!');
        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\' || opens_markup)
            break;
    }
    return length;
}

/* Returns how many bytes it wrote a character for. */
static size_t write_special(struct writer *out, struct text text)
{
    const unsigned char *bytes = (const unsigned char *)text.data;
    size_t length = text_utf8_length(text);
    if (bytes[0] == '"' || bytes[0] == '\\') {
        writer_byte(out, '\\');
        writer_byte(out, text.data[0]);
    } else if (!length) {
        writer_format(out, "\\\\x%02x", bytes[0]);
    } else if (length == 1 || (bytes[0] == 0xC2 && bytes[1] < 0xA0)) {
        writer_format(out, "\\u00%02x", bytes[length - 1]);
    } else {
        writer_put(out, text.data, length);
    }
    return length ? length : 1;
}

void json_text(struct json *json, const char *key, struct text value)
{
    begin_value(json, key);
    writer_byte(json->out, '"');
    while (value.length) {
        size_t plain = plain_length(value);
        writer_put(json->out, value.data, plain);
        value = text_from(value, plain ? plain : write_special(json->out, value));
    }
    writer_byte(json->out, '"');
}

void json_string(struct json *json, const char *key, const char *value)
{
    json_text(json, key, text_of(value));
}

void json_number(struct json *json, const char *key, uint64_t value)
{
    begin_value(json, key);
    writer_number(json->out, value);
}

void json_number_or_null(struct json *json, const char *key, bool is_known, uint64_t value)
{
    json_literal(json, key, is_known ? number_plain(value).string : "null");
}

void json_bool(struct json *json, const char *key, bool value)
{
    json_literal(json, key, value ? "true" : "false");
}

void json_literal(struct json *json, const char *key, const char *literal)
{
    begin_value(json, key);
    writer_string(json->out, literal);
}

void json_begin_document(struct json *json)
{
    json_open(json, NULL, '{');
    json_number(json, "schema", SCHEMA);
}

void json_end_document(struct json *json, const struct warnings *warnings)
{
    json_open(json, "warnings", '[');
    for (const char *each = NULL; (each = warnings_next(warnings, each));)
        json_string(json, NULL, each);
    json_close(json, ']');
    json_close(json, '}');
    writer_byte(json->out, '\n');
}
