/* Keeps the table of snapshots to a fixed size, for answers that need only a run's outline. */
#ifndef MODEL_DOWNSAMPLE_H
#define MODEL_DOWNSAMPLE_H

#include "model/profile.h"

/* Above the 1,000 snapshots that Massif writes at most, so its own files are never thinned. */
enum { DOWNSAMPLE_TABLE_SIZE = 2048 };

/*
 * From a table of DOWNSAMPLE_TABLE_SIZE, keeps the first, last and marked snapshots, those with the
 * most heap and the most stack, and the largest in each slice of time.
 */
void downsample_table(msprint_profile *profile);

#endif
