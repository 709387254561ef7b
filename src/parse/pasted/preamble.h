/* What a report says before its table, and the search for that in a longer text. */
#ifndef PARSE_PASTED_PREAMBLE_H
#define PARSE_PASTED_PREAMBLE_H

#include "parse/pasted/lexer.h"

/* Start from {0}. */
struct preamble {
    bool has_header;
    bool has_count;
    bool has_list;
    bool has_mark;
    bool keeps_blank_lines; /* as the one after the list shows */
    uint64_t count;
    uint64_t mark;
    uint64_t *listed; /* the snapshots that have a tree; the caller frees it */
    size_t listed_count;
    size_t listed_capacity;
    /* From the "ms_print arguments" line. */
    bool has_threshold;
    double threshold;
    unsigned caveats;
    bool omits_trees;
};

/* Stops at the first titles of a table. Without any, the error says what the text is instead. */
msprint_error *preamble_read(struct preamble *preamble, struct report_lexer *lexer,
                             struct header *header);

#endif
