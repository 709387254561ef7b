/* One tree as a report shows it: first its nodes in order, and then the shape found for them. */
#ifndef PARSE_PASTED_NODES_H
#define PARSE_PASTED_NODES_H

#include "model/collector.h"
#include "parse/pasted/lexer.h"

/* A piece of the tree's text, which moves as it grows. */
struct piece {
    size_t start;
    size_t length;
};

struct printed_node {
    uint64_t bytes;
    uint64_t line;
    struct piece label;
    struct piece stem;    /* before its arrow; this is its parent's stem */
    struct piece closing; /* the longest line of nothing but a stem that follows it */
    size_t own_bars;      /* in its stem, if it starts a line */
    size_t gap_bars;      /* between it and the next node */
    size_t gap_width;     /* the length of that gap, if both are in one line */
    bool starts_line;
    bool has_closing;
    bool is_report_lump; /* ms_print's "in K+ places" */

    size_t parent;
    bool has_bar; /* its stem ends in one, so some sibling follows it in the profile */

    size_t depth;
    size_t early_lump; /* its folded child, if that must precede the others; else 0 */
    uint64_t child_bytes;
};

/* Start from {0}. */
struct printed_tree {
    struct printed_node *nodes;
    size_t count;
    size_t capacity;
    struct buffer text;
    /* The bars and spaces that end a log's prefix, as the root's line shows them. */
    size_t margin_length;
    size_t margin_bars;
    uint64_t lump_threshold; /* in hundredths of a percent; the same in every tree */
    bool has_lump_threshold;
};

void printed_deinit(struct printed_tree *tree);
void printed_clear(struct printed_tree *tree);

static inline struct text printed_text(const struct printed_tree *tree, struct piece piece)
{
    return text_upto(text_from(buffer_text(&tree->text), piece.start), piece.length);
}

static inline struct printed_node *printed_last(const struct printed_tree *tree)
{
    return &tree->nodes[tree->count - 1];
}

/* A root, or a child after one. The total is the snapshot's. */
msprint_error *printed_add_node(struct printed_tree *tree, const struct token *token,
                                uint64_t total, uint64_t line);
/* A line of only a prefix, bars and spaces, after a node. */
msprint_error *printed_add_stem(struct printed_tree *tree, struct text line);

/* Once each node has its parent and has_bar, sets the fields after those. */
msprint_error *printed_link(struct printed_tree *tree);
/* Passes a linked tree to the collector's current snapshot. */
msprint_error *printed_yield(const struct printed_tree *tree, struct collector *collector);

#endif
