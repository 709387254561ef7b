/*
 * Splits a pasted report at its landmarks: header keys, column titles, and the figures of a node.
 * It finds them anywhere in a line, so a log's prefix and lost line breaks do not matter.
 */
#ifndef PARSE_PASTED_LEXER_H
#define PARSE_PASTED_LEXER_H

#include "model/record.h"
#include "parse/pasted/clean.h"

/* A report's percentages have two decimals, and are kept in hundredths. */
enum { PERCENT_DECIMALS = 2, HUNDRED_PERCENT = 10000 };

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
    uint64_t line;
    size_t width; /* of that line */
    size_t previous_width;
    bool starts_line;
    bool follows_note;   /* there are more words before it than a log's prefix has */
    enum time_unit unit; /* of the titles */
    uint64_t bytes;      /* of a root or child */
    uint64_t percent;    /* likewise */
};

/* Start with pasted.lines set and the rest zero; deinit pasted. */
struct lexer {
    struct pasted pasted;
    struct token token;
    uint64_t raw_line;   /* the first line of massif.out below the report's start, or 0 */
    struct token ahead;  /* its body still runs to the end of the line */
    size_t prefix_words; /* that a log puts before each line; for the caller to set */
    size_t width;        /* of the latest line */
    unsigned cell_bars;
    bool is_in_arguments;
    bool is_padded;      /* spaces were added at the ends of lines */
    bool is_past_header; /* from there on, "Command:" is just part of a name */
};

/* Replaces lexer->token. */
msprint_error *lexer_next(struct lexer *lexer);

/* The text from its first row on, without the numbers that a log's prefix may put before one. */
struct text lexer_rows_in_line(struct text line);
/* Removes all up to the end of the next six numbers in a run. */
msprint_error *lexer_take_row(struct text *rest, struct snapshot *row, bool *found);

/* Not counting a rule or indent at the end. */
size_t lexer_count_words(struct text text);
/* The text without white space and any rule of hyphens at its end. */
struct text lexer_without_rule(struct text text);
/* The bars and white space that end the text. */
struct text lexer_trailing_indent(struct text text);

#endif
