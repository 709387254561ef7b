/* Memory that grows: a string of bytes, and arrays of anything. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include "base/error.h"
#include "base/text.h"

#include <stdarg.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/*
 * Start from {0}. A NUL follows the bytes. When memory runs out, failed is set and later appends
 * do nothing, so that a run of them needs one check at its end.
 */
struct buffer {
    char *data;
    size_t length;
    size_t capacity;
    bool failed;
};

void buffer_append(struct buffer *buffer, const void *bytes, size_t count);
void buffer_append_text(struct buffer *buffer, struct text text);
/* With control bytes and bytes that are not UTF-8 written as \xNN. */
void buffer_append_printable(struct buffer *buffer, struct text text);
/* The lines of a text, with the separator between them. */
void buffer_append_joined(struct buffer *buffer, struct text lines, struct text separator);
/* As an extended regular expression that matches just this text. */
void buffer_append_literal_pattern(struct buffer *buffer, struct text text);
/* As one word for a shell, in quotes if it needs them. */
void buffer_append_shell_word(struct buffer *buffer, struct text text);
void buffer_format(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void buffer_vformat(struct buffer *buffer, const char *format, va_list values) PRINTF_LIKE(2, 0);
/* Shortens to length, if it is longer. */
void buffer_truncate(struct buffer *buffer, size_t length);
/* Both stay valid until the buffer changes. */
struct text buffer_text(const struct buffer *buffer);
const char *buffer_string(const struct buffer *buffer);
/* An error if an append has failed. */
msprint_error *buffer_check(const struct buffer *buffer);
void buffer_deinit(struct buffer *buffer);

/* Makes room for needed elements in an array that the caller frees. False if memory ran out. */
#define ARRAY_RESERVE(array, capacity, needed) ARRAY_GROW(array, capacity, needed, false)
/* Likewise, and the new room is all zero. */
#define ARRAY_RESERVE_ZEROED(array, capacity, needed) ARRAY_GROW(array, capacity, needed, true)

#define ARRAY_GROW(array, capacity, needed, zeroes)                                                \
    ((needed) <= (capacity) ||                                                                     \
     ((array) = array_grow((array), &(capacity), (needed), sizeof *(array), zeroes),               \
      (needed) <= (capacity)))
/* On failure, returns the array as it was and leaves *capacity alone. */
void *array_grow(void *array, size_t *capacity, size_t needed, size_t element_size, bool zeroes);

#endif
