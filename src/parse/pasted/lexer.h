/*
 * Cuts a pasted report at its landmarks. They are found anywhere in a line, so it does not matter
 * what a log put before them, or whether the line breaks survived.
 */
#ifndef PARSE_PASTED_LEXER_H
#define PARSE_PASTED_LEXER_H

#include "model/record.h"
#include "parse/pasted/clean.h"

enum token_kind {
    TOKEN_END,
    TOKEN_TEXT, /* a whole line with no landmark */
    TOKEN_COMMAND,
    TOKEN_MASSIF_ARGUMENTS,
    TOKEN_PRINT_ARGUMENTS,
    TOKEN_COUNT,
    TOKEN_LIST,
    TOKEN_TITLES,
    TOKEN_ROOT,
    TOKEN_CHILD,
};

/* The texts are valid until the next token. */
struct token {
    enum token_kind kind;
    struct text before;          /* from the previous landmark, or the start of the line */
    struct text body;            /* up to the next landmark, or the end of the line */
    enum token_kind followed_by; /* in this line; TOKEN_END if by nothing */
    bool starts_line;
    enum time_unit unit; /* of the titles */
    uint64_t bytes;      /* of a root or child */
    uint64_t share;      /* likewise, in hundredths of a percent */
};

/* Start with pasted.lines set and the rest zero; deinit pasted. */
struct report_lexer {
    struct pasted pasted;
    struct token token;
    uint64_t raw_line;  /* the first line of massif.out below the report's start, or 0 */
    struct token ahead; /* its body still runs to the end of the line */
    unsigned cell_bars;
    bool is_padded;      /* spaces were added at the ends of lines */
    bool is_past_header; /* from there on, "Command:" is just part of a name */
};

/* Replaces lexer->token. */
msprint_error *report_lexer_next(struct report_lexer *lexer);

/* Removes a number that may have commas between its groups of digits. */
bool report_take_number(struct text *rest, uint64_t *value);
/* The text without white space and any rule of hyphens at its end. */
struct text report_without_rule(struct text text);
/* The bars and white space that end the text. */
struct text report_trailing_stem(struct text text);

#endif
