/* What the parsers share about a single line, and their errors for one that is wrong. */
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
/* Gives an error in the input the line that was taken last. Accepts NULL. */
msprint_error *syntax_locate(msprint_error *error, const struct lines *lines);

#endif
