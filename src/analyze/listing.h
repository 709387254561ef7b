/* A tree's bytes by function and by line, to be set beside the source code. */
#ifndef ANALYZE_LISTING_H
#define ANALYZE_LISTING_H

#include "analyze/call_tree.h"

struct listed_line {
    uint64_t number;
    uint64_t owned;
    uint64_t bytes; /* that pass through it, once for each stack */
    uint32_t function;
};

struct listed_function {
    struct symbol symbol; /* its line is the heaviest */
    uint64_t owned;
    uint64_t bytes;
    const struct listed_line *lines; /* in order; none if the profile does not say */
    size_t line_count;
    bool is_runtime;
};

/* The texts last as long as the view. */
struct listing {
    struct listed_function *functions; /* by what they own, then by what passes through them */
    size_t count;
    struct listed_line *lines;
};

/* Deinit it even after a failure. The granularity of the view's rules is not used. */
msprint_error *listing_init(struct listing *listing, struct view *view,
                            const struct view_tree *tree);
/* Accepts one that is all zero. */
void listing_deinit(struct listing *listing);

/* The file that holds a function's code. Both parts are empty if none was found. */
struct source_code {
    const char *path;
    struct text text;
};

/* Finds source code, which then lasts as long as the context, and warns of any doubt about it. */
struct source_reader {
    msprint_error *(*read)(void *context, const struct listed_function *function,
                           struct source_code *code, struct warnings *warnings);
    void *context;
};

/* Walks a function's lines with those around them. Start from {function, code.text, around}. */
struct excerpt {
    const struct listed_function *function;
    struct text rest;
    uint64_t around; /* how many lines on each side */

    uint64_t number; /* of the line that was last given */
    bool has_text;   /* the code has such a line */
    struct text text;
    const struct listed_line *line; /* NULL if it holds no memory */
    bool follows_gap;
    size_t lines_given;
};

/* False after the last. */
bool excerpt_next(struct excerpt *excerpt);
/* Appends a line of code with its tabs as spaces. */
void excerpt_write_text(const struct excerpt *excerpt, struct buffer *out);

#endif
