/* Helpers that the parsers share for a single line, and their syntax errors. */
#ifndef PARSE_SYNTAX_H
#define PARSE_SYNTAX_H

#include "input/lines.h"

/* The line without its comment and the white space at its end. Empty if it is to be passed over. */
static inline struct text syntax_significant(struct text line)
{
    return text_trim_end(text_before(line, '#'));
}

static inline struct text syntax_without_returns(struct text line)
{
    while (line.length && line.data[line.length - 1] == '\r')
        line.length--;
    return line;
}

/* "expected WHAT, found 'LINE'", with the line shortened and made safe to show. */
msprint_error *syntax_unexpected(const char *what, struct text line);
msprint_error *syntax_number_too_large(void);
/* Sets an input error's line to the one that was taken last. Accepts NULL. */
msprint_error *syntax_locate(msprint_error *error, const struct lines *lines);

#endif
