#include "base/error.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const msprint_error error_out_of_memory = {ERROR_SYSTEM, 0, "", "out of memory", "out of memory"};

/* An error and its strings are one block. More is added to the end of the cause. */
static msprint_error *assemble(const msprint_error *parts, const char *more)
{
    char line[sizeof "line 18446744073709551615"] = "";
    if (parts->line)
        (void)snprintf(line, sizeof line, "%s%" PRIu64, *parts->file ? ":" : "line ", parts->line);
    msprint_error *error = malloc(sizeof *error + 2 * (strlen(parts->file) + 1) + sizeof line +
                                  strlen(": ") + strlen(parts->cause) + strlen(more));
    if (!error)
        return error_no_memory();
    char *file = (char *)(error + 1);
    char *message = stpcpy(file, parts->file) + 1;
    char *cause = stpcpy(stpcpy(stpcpy(message, parts->file), line), *file || *line ? ": " : "");
    stpcpy(stpcpy(cause, parts->cause), more);
    *error = (msprint_error){parts->kind, parts->line, file, cause, message};
    return error;
}

PRINTF_LIKE(2, 0)
static msprint_error *assemble_formatted(msprint_error parts, const char *format, va_list values)
{
    char *more;
    if (vasprintf(&more, format, values) < 0)
        return error_no_memory();
    msprint_error *error = assemble(&parts, more);
    free(more);
    return error;
}

msprint_error *error_create(enum error_kind kind, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    msprint_error *error = assemble_formatted((msprint_error){kind, 0, "", "", ""}, format, values);
    va_end(values);
    return error;
}

msprint_error *error_system(int errno_value, const char *action)
{
    return error_create(ERROR_SYSTEM, "%s: %s", action, strerror(errno_value));
}

msprint_error *error_copy(const msprint_error *error)
{
    return assemble(error, "");
}

static msprint_error *replace(msprint_error *old, const msprint_error *parts)
{
    msprint_error *error = assemble(parts, "");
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
    msprint_error *longer = assemble_formatted(*error, format, values);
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
