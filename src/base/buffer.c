#include "base/buffer.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

/* Filling a large array is mostly page faults otherwise. It is only advice, and may fail. */
static void prefer_huge_pages(char *array, size_t size)
{
#ifdef MADV_HUGEPAGE
    enum { PAGE = 4096, WORTH_HUGE_PAGES = 8 * 1024 * 1024 };
    size_t into_page = (uintptr_t)array % PAGE;
    if (size >= WORTH_HUGE_PAGES)
        (void)madvise(array - into_page, size + into_page, MADV_HUGEPAGE);
#else
    (void)array, (void)size;
#endif
}

void *array_grow(void *array, size_t *capacity, size_t needed, size_t element_size, bool zeroes)
{
    size_t most = PTRDIFF_MAX / element_size;
    /* By half, not double: the largest snapshot table must fit in a 1 GiB address space. */
    size_t wanted = *capacity + *capacity / 2 + 16;
    if (wanted < needed || wanted > most)
        wanted = needed;
    void *grown = wanted <= most ? realloc(array, wanted * element_size) : NULL;
    if (!grown)
        return array;
    prefer_huge_pages(grown, wanted * element_size);
    if (zeroes)
        memset((char *)grown + *capacity * element_size, 0, (wanted - *capacity) * element_size);
    *capacity = wanted;
    return grown;
}

static bool make_room(struct buffer *buffer, size_t count)
{
    if (buffer->failed || count >= SIZE_MAX - buffer->length ||
        !ARRAY_RESERVE(buffer->data, buffer->capacity, buffer->length + count + 1))
        buffer->failed = true;
    return !buffer->failed;
}

void buffer_append(struct buffer *buffer, const void *bytes, size_t count)
{
    if (!make_room(buffer, count))
        return;
    memcpy(buffer->data + buffer->length, bytes, count);
    buffer->length += count;
    buffer->data[buffer->length] = '\0';
}

void buffer_append_text(struct buffer *buffer, struct text text)
{
    buffer_append(buffer, text.data, text.length);
}

void buffer_append_printable(struct buffer *buffer, struct text text)
{
    char escape[TEXT_ESCAPE_SIZE];
    while (text.length)
        buffer_append_text(buffer, text_next_printable(&text, escape));
}

void buffer_vformat(struct buffer *buffer, const char *format, va_list values)
{
    va_list again;
    va_copy(again, values);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length < 0)
        buffer->failed = true;
    else if (make_room(buffer, (size_t)length))
        buffer->length +=
            (size_t)vsnprintf(buffer->data + buffer->length, (size_t)length + 1, format, values);
}

void buffer_append_joined(struct buffer *buffer, struct text lines, struct text separator)
{
    while (lines.length) {
        buffer_append_text(buffer, text_split(&lines, '\n'));
        buffer_append_text(buffer, lines.length ? separator : TEXT(""));
    }
}

void buffer_append_literal_pattern(struct buffer *buffer, struct text text)
{
    for (size_t i = 0; i < text.length; i++) {
        buffer_append(buffer, "\\", strchr("\\^$.|?*+()[{", text.data[i]) != NULL);
        buffer_append(buffer, &text.data[i], 1);
    }
}

void buffer_append_shell_word(struct buffer *buffer, struct text text)
{
    bool is_plain = true;
    for (size_t i = 0; i < text.length; i++)
        is_plain &= byte_is_word(text.data[i]) || strchr("./-+,:@%", text.data[i]);
    buffer_append(buffer, "'", !is_plain);
    for (size_t i = 0; i < text.length; i++)
        buffer_append_text(buffer,
                           text.data[i] == '\'' ? TEXT("'\\''") : (struct text){&text.data[i], 1});
    buffer_append(buffer, "'", !is_plain);
}

void buffer_format(struct buffer *buffer, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    buffer_vformat(buffer, format, values);
    va_end(values);
}

void buffer_truncate(struct buffer *buffer, size_t length)
{
    if (length >= buffer->length)
        return;
    buffer->length = length;
    buffer->data[length] = '\0';
}

const char *buffer_string(const struct buffer *buffer)
{
    return buffer->length ? buffer->data : "";
}

struct text buffer_text(const struct buffer *buffer)
{
    return (struct text){buffer_string(buffer), buffer->length};
}

msprint_error *buffer_check(const struct buffer *buffer)
{
    return buffer->failed ? error_no_memory() : NULL;
}

void buffer_deinit(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}
