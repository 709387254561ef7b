/* Thins a long table of snapshots to those that give the run's outline. */
#ifndef MODEL_DOWNSAMPLE_H
#define MODEL_DOWNSAMPLE_H

#include "model/profile.h"

/* Above the 1,000 snapshots that Massif writes at most, so its own files are never thinned. */
enum { DOWNSAMPLE_TABLE_SIZE = 2048 };

/*
 * Sets the flags of fewer than 1,400 snapshots, of one or more: the first, the last, the marked
 * peak, those with the most heap and the most stack, and in each slice of time the highest, the
 * lowest and the highest that has a tree.
 */
void downsample_choose(const struct snapshot *table, size_t count, bool *keep);
/* Drops the others from a profile's table of DOWNSAMPLE_TABLE_SIZE. */
void downsample_table(msprint_profile *profile);

#endif
