/* What a report says before its table, and whether the table bears that out. */
#ifndef PARSE_PASTED_PREAMBLE_H
#define PARSE_PASTED_PREAMBLE_H

#include "parse/pasted/lexer.h"

/* From the "ms_print arguments" line. */
struct print_arguments {
    double threshold; /* 0 if none was typed */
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
    size_t next_listed;     /* the first that no row has matched */
    uint64_t mismatch_line; /* of the first row that is at odds with the list; or 0 */
    bool lacks_tree;        /* that row is listed, and has no tree */

    /* A value can span lines. They are kept only if the key that must follow it does. */
    enum token_kind open_key;
    struct buffer value;
    size_t margin; /* the length of the log's prefix in the key's line */
};

void preamble_deinit(struct preamble *preamble);
/* Takes each token up to the first titles of a table, and those. */
msprint_error *preamble_read(struct preamble *preamble, const struct token *token);

/* Whether this row is the next in the list of detailed snapshots. */
bool preamble_lists_next(const struct preamble *preamble, uint64_t row);
/* Call this for each row, once its tree has ended. */
void preamble_match_row(struct preamble *preamble, uint64_t row, bool has_tree, uint64_t line);
/* At the end: an error if rows or trees are missing. */
msprint_error *preamble_check_table(const struct preamble *preamble, bool has_table,
                                    uint64_t row_count);

#endif
