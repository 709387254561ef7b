/* Pairs profiles with those of a directory of baselines, by name. */
#ifndef CHECK_BASELINES_H
#define CHECK_BASELINES_H

#include "check/runs.h"

/* The other functions need this order. */
void baselines_sort(struct runs *baselines);
/*
 * The one with the run's relative name, or NULL. With tries_longer_names, a file is paired with the
 * baseline that shares its longest path suffix. That is for a wildcard, which gives the operands
 * new/a and new/sub where the baseline has new/sub/b as sub/b.
 */
const struct run *baselines_find(const struct runs *baselines, const struct run *run,
                                 bool tries_longer_names);
/*
 * Tells of each baseline that no run was paired with: as a failure of the runs, or if there are
 * warnings, among those.
 */
msprint_error *baselines_find_unpaired(const struct runs *baselines, struct runs *runs,
                                       struct warnings *warnings);

#endif
