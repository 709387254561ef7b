/*
 * Errors as values. A function that can fail returns NULL or an error, which its caller owns.
 * Every function here that takes a non-const error takes it over, and accepts NULL.
 */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include "base/attributes.h"
#include "msprint.h"

#define TRY(call)                                                                                  \
    do {                                                                                           \
        msprint_error *try_error = (call);                                                         \
        if (try_error)                                                                             \
            return try_error;                                                                      \
    } while (0)

enum error_kind {
    ERROR_SYSTEM,  /* memory, or a system call */
    ERROR_DAMAGED, /* the input is cut or corrupt; what came before can be salvaged */
    ERROR_CORRUPT, /* as ERROR_DAMAGED, but what came before may be wrong too */
    ERROR_REFUSED, /* the input is past a limit, or not what was asked for */
    ERROR_USAGE,   /* the request is wrong, whatever the input */
};

struct msprint_error {
    enum error_kind kind;
    uint64_t line;       /* 0 if unknown */
    const char *file;    /* empty if unknown */
    const char *cause;   /* the end of message */
    const char *message; /* FILE:LINE: cause */
};

NEVER_NULL msprint_error *error_create(enum error_kind kind, const char *format, ...)
    PRINTF_LIKE(2, 3);
/* Reporting a failed allocation must not need another. */
extern const msprint_error error_out_of_memory;

static inline msprint_error *error_no_memory(void)
{
    return (msprint_error *)&error_out_of_memory;
}
/* "ACTION: what errno_value means". */
NEVER_NULL msprint_error *error_system(int errno_value, const char *action);
NEVER_NULL msprint_error *error_copy(const msprint_error *error);

/* These two fill in only what the error does not know yet. */
msprint_error *error_at_line(msprint_error *error, uint64_t line);
msprint_error *error_in_file(msprint_error *error, const char *file);
/* Adds to the end of the cause. */
msprint_error *error_append(msprint_error *error, const char *format, ...) PRINTF_LIKE(2, 3);
/* Keeps the first of the two that is not NULL. */
msprint_error *error_first(msprint_error *first, msprint_error *second);
void error_destroy(msprint_error *error);

#endif
