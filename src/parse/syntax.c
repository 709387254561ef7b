#include "parse/syntax.h"

#include "base/buffer.h"

enum { QUOTED_LENGTH = 48 };

msprint_error *syntax_unexpected(const char *what, struct text line)
{
    line = syntax_without_returns(line);
    struct buffer quoted = {0};
    buffer_append_printable(&quoted, text_upto(line, QUOTED_LENGTH));
    msprint_error *error = quoted.failed ? error_no_memory()
                                         : error_create(ERROR_DAMAGED, "expected %s, found '%s%s'",
                                                        what, buffer_string(&quoted),
                                                        line.length > QUOTED_LENGTH ? "..." : "");
    buffer_deinit(&quoted);
    return error;
}

msprint_error *syntax_number_too_large(void)
{
    return error_create(ERROR_DAMAGED, "the number is past the limit of 2^64 - 1");
}

msprint_error *syntax_locate(msprint_error *error, const struct lines *lines)
{
    return error && error->kind != ERROR_SYSTEM ? error_at_line(error, lines_number(lines)) : error;
}
