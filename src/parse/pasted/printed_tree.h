/* One tree as a report shows it: first its nodes in order, and then the shape found for them. */
#ifndef PARSE_PASTED_PRINTED_TREE_H
#define PARSE_PASTED_PRINTED_TREE_H

#include "model/collector.h"
#include "parse/pasted/label.h"

/* A piece of the tree's text, which moves as it grows. */
struct piece {
    size_t start;
    size_t length;
};

/*
 * An indent is the bars and spaces that start a line. After each leaf, ms_print writes a closing
 * line that has only an indent.
 */
struct printed_node {
    uint64_t bytes;
    uint64_t line;
    struct piece label;
    struct piece indent;  /* before its arrow; this is its parent's indent */
    struct piece closing; /* the longest line of nothing but an indent that follows it */
    size_t own_bars;      /* in its indent, if it starts a line */
    size_t gap_bars;      /* between it and the next node */
    size_t gap_width;     /* the length of that gap, if both are in one line */
    bool starts_line;
    bool follows_text;      /* which may stand for lines that were left out */
    bool indent_is_unknown; /* a tab, a note or wrapping hides the width of its indent */
    bool has_closing;
    bool is_lump;        /* of any kind */
    bool is_report_lump; /* ms_print's "in K+ places" */

    size_t parent;
    bool has_bar; /* its indent ends in one, so some sibling follows it in the profile */
    bool is_open; /* the text breaks off after it, so it may not be a leaf */
    bool skips;   /* frames were left out between its parent and it */

    size_t depth;
    size_t early_lump; /* its child that is a report's lump, if that must precede the others */
    size_t last_child;
    uint64_t child_bytes;
};

/* Start with least_percent at 100 and the rest zero. */
struct printed_tree {
    struct printed_node *nodes;
    size_t count;
    size_t capacity;
    struct buffer text;
    /* The bars and spaces that end a log's prefix, as the first line shows them. */
    size_t margin_length;
    size_t margin_bars;
    /* The snapshot's total lies between these, as its row and each percentage show. */
    double least_total;
    double most_total;
    bool lacks_size; /* it has neither row nor root, so nodes[0].bytes is only an upper bound */
    bool is_cut;
    bool lacks_spacers; /* its lines are apart, and no closing line with a bar is left */

    /* These hold for all of a report's trees. */
    struct buffer warnings;  /* why bytes may be under the wrong name or caller */
    uint64_t lump_threshold; /* in hundredths of a percent */
    bool has_lump_threshold;
    bool threshold_is_lost;
    double least_percent; /* of any node that was shown */
    uint64_t search_steps;
    size_t widest;         /* of the nodes' lines */
    uint64_t clipped_line; /* one of that width whose label breaks off; or 0 */
};

void printed_deinit(struct printed_tree *tree);
/* Adds "; BEFORE PLACE: AFTER" to the warnings, for the first line or snapshot of its kind. */
void printed_warn(struct printed_tree *tree, const char *before, uint64_t place, const char *after);

static inline struct text printed_text(const struct printed_tree *tree, struct piece piece)
{
    return text_upto(text_from(buffer_text(&tree->text), piece.start), piece.length);
}

static inline struct printed_node *printed_last(const struct printed_tree *tree)
{
    return &tree->nodes[tree->count - 1];
}

/* An empty line can follow any excerpt, but only a leaf's closing line is wider than its indent. */
static inline bool printed_is_sure_leaf(const struct printed_node *node)
{
    return node->is_lump || node->closing.length > node->indent.length;
}

/* Adds a node. If the first one is a child, a root is made for it. The row may be NULL. */
msprint_error *printed_add_node(struct printed_tree *tree, const struct token *token,
                                const struct snapshot *row);
/* Adds a line that follows a node and has only a log's prefix, bars and spaces. */
msprint_error *printed_add_indent(struct printed_tree *tree, struct text line);
/* Makes the last node, whose name was cut, a lump of lost bytes. */
msprint_error *printed_lose_last_label(struct printed_tree *tree);

/* Once each node has its parent, has_bar and is_open, sets the fields after those. */
msprint_error *printed_link(struct printed_tree *tree);
/* Updates *threshold from a linked tree and from the one that was typed, which is 0 if unknown. */
msprint_error *printed_deduce_threshold(struct printed_tree *tree, double typed, double *threshold);
/* Passes a linked tree to the collector. If it is cut, lumps make up the bytes that it lacks. */
msprint_error *printed_yield(const struct printed_tree *tree, struct collector *collector);

#endif
