/* A selection's trees as nodes, for the outputs that copy them: the report, massif and JSON. */
#ifndef ANALYZE_TREE_READER_H
#define ANALYZE_TREE_READER_H

#include "analyze/selection.h"

struct tree_reader {
    struct selection *selection;
    double threshold;
    struct tree tree;     /* the one that was read last */
    struct frames frames; /* the profile's, and the lumps that rewriting makes */
    uint8_t *matches;     /* by frame: 0 until it is tested */
    struct filter_step *steps;
};

/*
 * The selection must be as_written. With a threshold, siblings that each have less than that
 * percentage of their snapshot become one lump, as under Massif's own --threshold.
 */
struct tree_reader tree_reader_create(struct selection *selection, double threshold);
/* Its nodes' bytes are of the selected count, and it has only the stacks that the filters keep. */
msprint_error *tree_reader_read(struct tree_reader *reader, const struct snapshot *snapshot);
void tree_reader_deinit(struct tree_reader *reader);

#endif
