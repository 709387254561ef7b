#include "parse/dhat/json_reader.h"

#ifdef HAVE_JANSSON
#include "parse/syntax.h"

/* It bounds what Jansson builds. A stack of LIMIT_DEPTH frames, or a command line, is far less. */
enum { LIMIT_VALUE = 4 * 1024 * 1024 };

/* Below this, a double holds every whole number. */
#define EXACT_REALS 0x1p53

msprint_error *json_reader_init(struct json_reader *reader, struct text text)
{
    static const struct library library = LIBRARY_JANSSON;
    *reader = (struct json_reader){.rest = text, .place = text.data};
    return library_load(&library, JANSSON_FUNCTIONS(LIBRARY_NAME), &reader->call);
}

void json_reader_deinit(struct json_reader *reader)
{
    if (reader->value)
        reader->call.json_delete(reader->value);
    reader->value = NULL;
}

static msprint_error *cut_short(void)
{
    return error_create(ERROR_DAMAGED, "the DHAT file is cut short: its JSON does not end");
}

static msprint_error *explain(struct json_reader *reader, const json_error_t *fault)
{
    if (json_error_code(fault) == json_error_out_of_memory || !fault->text[0])
        return error_no_memory();
    if (fault->position >= LIMIT_VALUE)
        return error_create(ERROR_REFUSED, "one JSON value is longer than the limit of 4 MiB");
    struct text unread = text_from(reader->rest, (size_t)fault->position);
    reader->place = unread.data;
    if (!unread.length)
        return cut_short();
    struct buffer words = {0};
    buffer_append_printable(&words, text_of(fault->text));
    msprint_error *error = words.failed
                               ? error_no_memory()
                               : error_create(ERROR_DAMAGED, "bad JSON: %s", buffer_string(&words));
    buffer_deinit(&words);
    return error;
}

static void skip_space(struct json_reader *reader)
{
    reader->rest = text_trim_start(reader->rest);
    reader->place = reader->rest.data;
}

msprint_error *json_reader_take(struct json_reader *reader)
{
    json_reader_deinit(reader);
    skip_space(reader);
    struct text text = text_upto(reader->rest, LIMIT_VALUE);
    size_t flags =
        JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL;
    json_error_t outcome = {0};
    reader->value = reader->call.json_loadb(text.data, text.length, flags, &outcome);
    /* A long run's sum of lifetimes outgrows Jansson's integers. */
    if (!reader->value && json_error_code(&outcome) == json_error_numeric_overflow)
        reader->value = reader->call.json_loadb(text.data, text.length,
                                                flags | JSON_DECODE_INT_AS_REAL, &outcome);
    if (!reader->value)
        return explain(reader, &outcome);
    reader->rest = text_from(reader->rest, (size_t)outcome.position);
    return NULL;
}

static bool takes_mark(struct json_reader *reader, char mark)
{
    skip_space(reader);
    return text_take(&reader->rest, (struct text){&mark, 1});
}

static msprint_error *expect(struct json_reader *reader, char mark, const char *expected)
{
    if (takes_mark(reader, mark))
        return NULL;
    return reader->rest.length ? syntax_unexpected(expected, text_before(reader->rest, '\n'))
                               : cut_short();
}

msprint_error *json_reader_elements(struct json_reader *reader, msprint_error *(*visit)(void *),
                                    void *context)
{
    TRY(expect(reader, '[', "a JSON array"));
    if (takes_mark(reader, ']'))
        return NULL;
    do
        TRY(visit(context));
    while (takes_mark(reader, ','));
    return expect(reader, ']', "JSON's ',' or ']'");
}

msprint_error *json_reader_members(struct json_reader *reader, msprint_error *(*visit)(void *),
                                   void *context)
{
    TRY(expect(reader, '{', "a JSON object"));
    if (takes_mark(reader, '}'))
        return NULL;
    do {
        TRY(json_reader_take(reader));
        if (!json_is_string(reader->value))
            return error_create(ERROR_DAMAGED, "bad JSON: a key is not a string");
        TRY(expect(reader, ':', "JSON's ':'"));
        TRY(visit(context));
    } while (takes_mark(reader, ','));
    return expect(reader, '}', "JSON's ',' or '}'");
}

static msprint_error *wrong_value(const json_t *value, const char *key, const char *fault)
{
    return value ? error_create(ERROR_DAMAGED, "\"%s\" holds %s", key, fault)
                 : error_create(ERROR_DAMAGED, "\"%s\" is missing", key);
}

msprint_error *json_reader_text(const struct json_reader *reader, const json_t *value,
                                const char *key, struct text *text)
{
    if (!json_is_string(value))
        return wrong_value(value, key, "something other than a string");
    *text = (struct text){reader->call.json_string_value(value),
                          reader->call.json_string_length(value)};
    return NULL;
}

msprint_error *json_reader_count(const struct json_reader *reader, const json_t *value,
                                 const char *key, uint64_t *count)
{
    if (!json_is_number(value))
        return wrong_value(value, key, "something other than a number");
    json_int_t integer = reader->call.json_integer_value(value);
    double real = reader->call.json_real_value(value);
    if (integer < 0 || real < 0)
        return wrong_value(value, key, "a negative number");
    if (real >= EXACT_REALS)
        return wrong_value(value, key, "a number too large to read exactly");
    if (real > (double)(uint64_t)real)
        return wrong_value(value, key, "a fraction");
    *count = json_is_integer(value) ? (uint64_t)integer : (uint64_t)real;
    return NULL;
}

#endif
