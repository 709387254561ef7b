/* Works out what a text is, for the error if it holds no table and no whole tree. */
#ifndef PARSE_PASTED_REFUSAL_H
#define PARSE_PASTED_REFUSAL_H

#include "parse/pasted/lexer.h"

/* Start from {0}; destroy instead. */
struct refusal {
    msprint_error *instead; /* what the text seems to be, if it is no report */
    const char *loss;       /* why no whole tree can be read from it; or NULL */
    uint64_t loss_line;
};

void refusal_read(struct refusal *refusal, const struct token *token);
msprint_error *refusal_error(const struct refusal *refusal);

#endif
