#include "base/writer.h"

#include "base/buffer.h"
#include "base/number.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

msprint_error *writer_init(struct writer *writer, size_t capacity, writer_drain *drain,
                           void *context)
{
    *writer = (struct writer){
        .data = malloc(capacity), .capacity = capacity, .drain = drain, .context = context};
    return writer->data ? NULL : error_no_memory();
}

void writer_deinit(struct writer *writer)
{
    free(writer->data);
    error_destroy(writer->error);
    *writer = (struct writer){0};
}

static void drain(struct writer *writer, const char *bytes, size_t count)
{
    if (count && !writer->error)
        writer->error = writer->drain(writer->context, bytes, count);
    writer->drained += count;
}

/* Fills the buffer before each drain, so that a file gets whole pages. */
void writer_overflow(struct writer *writer, const char *bytes, size_t count)
{
    if (writer->used) {
        size_t fitting = writer->capacity - writer->used;
        memcpy(writer->data + writer->used, bytes, fitting);
        drain(writer, writer->data, writer->capacity);
        bytes += fitting;
        count -= fitting;
    }
    writer->used = count % writer->capacity; // NOLINT(clang-analyzer-core.DivideZero): never 0
    drain(writer, bytes, count - writer->used);
    memcpy(writer->data, bytes + count - writer->used, writer->used);
}

void writer_repeat(struct writer *writer, char byte, size_t count)
{
    if (count <= writer->capacity - writer->used) {
        memset(writer->data + writer->used, byte, count);
        writer->used += count;
        return;
    }
    char run[64];
    memset(run, byte, sizeof run);
    for (; count > sizeof run; count -= sizeof run)
        writer_put(writer, run, sizeof run);
    writer_put(writer, run, count);
}

void writer_number(struct writer *writer, uint64_t value)
{
    /* In place where there is room: copying digits that were just stored stalls the processor. */
    size_t length = 1;
    for (uint64_t rest = value; rest >= 10; rest /= 10)
        length++;
    if (length > writer->capacity - writer->used) {
        writer_put(writer, number_plain(value).string, length);
        return;
    }
    char *first = writer->data + writer->used;
    writer->used += length;
    for (; length--; value /= 10)
        first[length] = (char)('0' + value % 10);
}

void writer_right(struct writer *writer, size_t width, const char *string)
{
    size_t length = strlen(string);
    if (length < width)
        writer_repeat(writer, ' ', width - length);
    writer_put(writer, string, length);
}

void writer_printable(struct writer *writer, struct text text)
{
    char escape[TEXT_ESCAPE_SIZE];
    while (text.length)
        writer_text(writer, text_next_printable(&text, escape));
}

void writer_format(struct writer *writer, const char *format, ...)
{
    struct buffer formatted = {0};
    va_list values;
    va_start(values, format);
    buffer_vformat(&formatted, format, values);
    va_end(values);
    writer_fail(writer, buffer_check(&formatted));
    writer_text(writer, buffer_text(&formatted));
    buffer_deinit(&formatted);
}

void writer_fail(struct writer *writer, msprint_error *error)
{
    writer->error = error_first(writer->error, error);
}

msprint_error *writer_check(const struct writer *writer)
{
    return writer->error ? error_copy(writer->error) : NULL;
}

msprint_error *writer_flush(struct writer *writer)
{
    drain(writer, writer->data, writer->used);
    writer->used = 0;
    return writer_check(writer);
}

int write_fully(int fd, const char *bytes, size_t count)
{
    while (count) {
        ssize_t written = write(fd, bytes, count);
        if (written < 0 && errno == EINTR)
            continue;
        if (written < 0)
            return errno;
        bytes += written;
        count -= (size_t)written;
    }
    return 0;
}

msprint_error *drain_to_buffer(void *context, const char *bytes, size_t count)
{
    buffer_append_text(context, (struct text){bytes, count});
    return buffer_check(context);
}
