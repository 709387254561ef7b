/* What the parts of the massif.out parser share about a single line. */
#ifndef PARSE_MASSIF_LINE_H
#define PARSE_MASSIF_LINE_H

#include "base/error.h"
#include "base/text.h"

/* The line without its comment and the white space at its end. Empty if it is to be passed over. */
static inline struct text massif_significant(struct text line)
{
    return text_trim_end(text_before(line, '#'));
}

static inline struct text massif_without_returns(struct text line)
{
    while (line.length && line.data[line.length - 1] == '\r')
        line.length--;
    return line;
}

/* "expected WHAT, found 'LINE'", with the line shortened and made safe to show. */
msprint_error *massif_unexpected(const char *what, struct text line);
msprint_error *massif_number_too_large(void);

#endif
