/* The node lines of massif.out, which are nearly all of a large file. */
#ifndef PARSE_MASSIF_TREE_H
#define PARSE_MASSIF_TREE_H

#include "base/number.h"
#include "input/lines.h"
#include "model/collector.h"

struct tree_parser;

/* NULL if memory ran out. Release it with free. */
struct tree_parser *tree_parser_create(void);
/*
 * Reads the tree of the collector's current snapshot. heaptrack counts children of the root that it
 * does not write; with root_may_be_bare, such a root is a leaf.
 */
msprint_error *tree_parser_run(struct tree_parser *parser, struct lines *lines,
                               struct collector *collector, bool root_may_be_bare);

struct node_line {
    uint64_t children;
    uint64_t bytes;
    struct text label; /* with any CR still at its end */
};

/* Reads any node line, without its indentation. */
enum number_result node_line_parse(struct text line, struct node_line *node);
/*
 * A faster node_line_parse for the lines that Massif usually writes; false for any other. A line
 * feed must follow the line, and 16 bytes must be readable from its start.
 */
bool node_line_parse_usual(struct text line, struct node_line *node);

#endif
