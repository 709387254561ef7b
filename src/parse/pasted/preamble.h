/* What a report says before its table. */
#ifndef PARSE_PASTED_PREAMBLE_H
#define PARSE_PASTED_PREAMBLE_H

#include "parse/pasted/lexer.h"

/* From the "ms_print arguments" line. */
struct print_arguments {
    bool has_threshold;
    double threshold;
    unsigned caveats;
    bool omits_trees;
    bool alters_stacks;
};

/* Start with header set and the rest zero. */
struct preamble {
    struct header *header;
    struct print_arguments arguments;
    bool has_header;
    bool has_count;
    bool has_list;
    bool list_is_cut;
    bool has_mark;
    uint64_t count;
    uint64_t mark;
    uint64_t *listed; /* the snapshots that have a tree */
    size_t listed_count;
    size_t listed_capacity;
    uint64_t lines_after_list;

    /* A value can span lines. They are kept only if the key that must follow it does. */
    enum token_kind open_key;
    struct buffer value;
    size_t margin;          /* the length of the log's prefix in the key's line */
    msprint_error *instead; /* what the text seems to be, if it is no report */
    const char *loss;       /* why no whole tree can be read from it; or NULL */
    uint64_t loss_line;
};

void preamble_deinit(struct preamble *preamble);
/* Takes each token up to the first titles of a table, and those. */
msprint_error *preamble_read(struct preamble *preamble, const struct token *token);
/* For a text with no table and no whole tree: says what it is instead. */
msprint_error *preamble_refusal(const struct preamble *preamble);

#endif
