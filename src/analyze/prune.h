/* Makes a tree smaller, as Massif's own --threshold would have. */
#ifndef ANALYZE_PRUNE_H
#define ANALYZE_PRUNE_H

#include "model/tree.h"

/*
 * Puts one lump in the place of the siblings that each have less than this percentage of their
 * snapshot's total. The table must be a copy.
 */
msprint_error *prune_tree(double threshold, struct frames *frames, struct tree *tree);

#endif
