/*
 * Buffered output. The first failure is kept and later output is dropped, so that a renderer
 * writes without checking and its caller checks once, with writer_flush.
 */
#ifndef BASE_WRITER_H
#define BASE_WRITER_H

#include "base/error.h"
#include "base/text.h"

/* Takes all of the bytes, or fails. */
typedef msprint_error *writer_drain(void *context, const char *bytes, size_t count);

struct writer {
    char *data;
    size_t used;
    size_t capacity;
    uint64_t drained; /* bytes that have left the buffer */
    writer_drain *drain;
    void *context;
    msprint_error *error;
};

enum { WRITER_CAPACITY = 128 * 1024 };

msprint_error *writer_init(struct writer *writer, size_t capacity, writer_drain *drain,
                           void *context);
/* Drops what was not flushed. */
void writer_deinit(struct writer *writer);

/* The slow path of writer_put, for bytes that do not fit. */
void writer_overflow(struct writer *writer, const char *bytes, size_t count);

static inline void writer_put(struct writer *writer, const char *bytes, size_t count)
{
    if (count > writer->capacity - writer->used) {
        writer_overflow(writer, bytes, count);
        return;
    }
    memcpy(writer->data + writer->used, bytes, count);
    writer->used += count;
}

static inline void writer_text(struct writer *writer, struct text text)
{
    writer_put(writer, text.data, text.length);
}

static inline void writer_string(struct writer *writer, const char *string)
{
    writer_put(writer, string, strlen(string));
}

static inline void writer_byte(struct writer *writer, char byte)
{
    writer_put(writer, &byte, 1);
}

/* How many bytes have been written, drained or not. */
static inline uint64_t writer_position(const struct writer *writer)
{
    return writer->drained + writer->used;
}

void writer_repeat(struct writer *writer, char byte, size_t count);
void writer_number(struct writer *writer, uint64_t value);
/* Spaces, then the string: as printf's "%*s". */
void writer_right(struct writer *writer, size_t width, const char *string);
/* With control bytes and bytes that are not UTF-8 written as \xNN. */
void writer_printable(struct writer *writer, struct text text);
/* Not for "%f", which follows the locale: see base/number.h. */
void writer_format(struct writer *writer, const char *format, ...) PRINTF_LIKE(2, 3);

/* Takes over an error, or NULL, as if a write had failed with it. */
void writer_fail(struct writer *writer, msprint_error *error);
/* A copy of the first failure so far, or NULL. */
msprint_error *writer_check(const struct writer *writer);
msprint_error *writer_flush(struct writer *writer);

/* A drain whose context is a struct buffer. */
msprint_error *drain_to_buffer(void *context, const char *bytes, size_t count);
/* Writes all of the bytes to a file descriptor. Returns 0 or an errno value. */
int write_fully(int fd, const char *bytes, size_t count);

#endif
