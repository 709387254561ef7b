#include "base/error.h"

#include "base/buffer.h"

#include <inttypes.h>
#include <stdlib.h>

const msprint_error error_out_of_memory = {ERROR_SYSTEM, 0, "", "out of memory", "out of memory"};

/* An error and its strings are one block. */
static msprint_error *assemble(const msprint_error *parts)
{
    struct buffer block = {0};
    buffer_append(&block, parts, sizeof *parts);
    buffer_append(&block, parts->file, strlen(parts->file) + 1);
    size_t message_at = block.length;
    if (*parts->file && parts->line)
        buffer_format(&block, "%s:%" PRIu64 ": ", parts->file, parts->line);
    else if (*parts->file)
        buffer_format(&block, "%s: ", parts->file);
    else if (parts->line)
        buffer_format(&block, "line %" PRIu64 ": ", parts->line);
    size_t cause_at = block.length;
    buffer_append_text(&block, text_of(parts->cause));
    if (block.failed) {
        buffer_deinit(&block);
        return error_no_memory();
    }
    msprint_error *error = (msprint_error *)(void *)block.data;
    error->file = block.data + sizeof *error;
    error->message = block.data + message_at;
    error->cause = block.data + cause_at;
    return error;
}

PRINTF_LIKE(2, 0)
static msprint_error *assemble_with_cause(msprint_error parts, const char *format, va_list values)
{
    struct buffer cause = {0};
    buffer_append_text(&cause, text_of(parts.cause));
    buffer_vformat(&cause, format, values);
    parts.cause = buffer_string(&cause);
    msprint_error *error = cause.failed ? error_no_memory() : assemble(&parts);
    buffer_deinit(&cause);
    return error;
}

msprint_error *error_create(enum error_kind kind, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    msprint_error *error =
        assemble_with_cause((msprint_error){kind, 0, "", "", ""}, format, values);
    va_end(values);
    return error;
}

msprint_error *error_system(int errno_value, const char *action)
{
    return error_create(ERROR_SYSTEM, "%s: %s", action, strerror(errno_value));
}

msprint_error *error_copy(const msprint_error *error)
{
    return assemble(error);
}

static msprint_error *replace(msprint_error *old, const msprint_error *parts)
{
    msprint_error *error = assemble(parts);
    error_destroy(old);
    return error;
}

msprint_error *error_at_line(msprint_error *error, uint64_t line)
{
    if (!error || error->line || *error->file)
        return error;
    msprint_error parts = *error;
    parts.line = line;
    return replace(error, &parts);
}

msprint_error *error_in_file(msprint_error *error, const char *file)
{
    if (!error || *error->file)
        return error;
    msprint_error parts = *error;
    parts.file = file;
    return replace(error, &parts);
}

msprint_error *error_append(msprint_error *error, const char *format, ...)
{
    if (!error)
        return NULL;
    va_list values;
    va_start(values, format);
    msprint_error *longer = assemble_with_cause(*error, format, values);
    va_end(values);
    error_destroy(error);
    return longer;
}

msprint_error *error_first(msprint_error *first, msprint_error *second)
{
    if (!first)
        return second;
    error_destroy(second);
    return first;
}

void error_destroy(msprint_error *error)
{
    if (error != &error_out_of_memory)
        free(error);
}
