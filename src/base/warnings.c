#include "base/warnings.h"

msprint_error *warnings_add(struct warnings *warnings, const char *file, const char *format, ...)
{
    struct buffer *messages = &warnings->messages;
    size_t before = messages->length;
    if (*file)
        buffer_format(messages, "%s: ", file);
    va_list values;
    va_start(values, format);
    buffer_vformat(messages, format, values);
    va_end(values);
    buffer_append(messages, "", 1);
    if (messages->failed)
        buffer_truncate(messages, before);
    return buffer_check(messages);
}

msprint_error *warnings_add_all(struct warnings *warnings, const struct warnings *more)
{
    if (more->messages.length)
        buffer_append_text(&warnings->messages, buffer_text(&more->messages));
    return buffer_check(&warnings->messages);
}

const char *warnings_next(const struct warnings *warnings, const char *previous)
{
    struct text all = buffer_text(&warnings->messages);
    const char *next = previous ? previous + strlen(previous) + 1 : all.data;
    return next < all.data + all.length ? next : NULL;
}

void warnings_deinit(struct warnings *warnings)
{
    buffer_deinit(&warnings->messages);
}
