/*
 * JSON, a value at a time. Jansson's tree of a whole file is many times the file's size and knows
 * no lines, so this steps through the outer brackets and has Jansson parse each value inside them.
 */
#ifndef PARSE_DHAT_JSON_READER_H
#define PARSE_DHAT_JSON_READER_H

#include "base/buffer.h"
#include "base/library.h"

#ifdef HAVE_JANSSON
#include <jansson.h>

#define JANSSON_FUNCTIONS(X)                                                                       \
    X(json_loadb)                                                                                  \
    X(json_delete)                                                                                 \
    X(json_object_get)                                                                             \
    X(json_array_size)                                                                             \
    X(json_array_get)                                                                              \
    X(json_string_value)                                                                           \
    X(json_string_length)                                                                          \
    X(json_integer_value)                                                                          \
    X(json_real_value)

struct json_reader {
    struct text rest;
    const char *place; /* what an error is about: the start of the last value, or the fault in it */
    json_t *value;     /* the last that was taken; the reader owns it */
    struct {
        JANSSON_FUNCTIONS(LIBRARY_POINTER)
    } call;
};

/* The text must outlive it. Deinit it even after a failure. */
msprint_error *json_reader_init(struct json_reader *reader, struct text text);
void json_reader_deinit(struct json_reader *reader);

/* Replaces reader->value with the next. */
msprint_error *json_reader_take(struct json_reader *reader);
/* Calls visit for each element of the next array. It must take the element. */
msprint_error *json_reader_elements(struct json_reader *reader, msprint_error *(*visit)(void *),
                                    void *context);
/* Likewise for each member of the next object, whose key is reader->value when visit starts. */
msprint_error *json_reader_members(struct json_reader *reader, msprint_error *(*visit)(void *),
                                   void *context);

/* Each fails, naming the key, if the value is NULL or of another kind. The text is the value's. */
msprint_error *json_reader_text(const struct json_reader *reader, const json_t *value,
                                const char *key, struct text *text);
msprint_error *json_reader_count(const struct json_reader *reader, const json_t *value,
                                 const char *key, uint64_t *count);

#endif
#endif
