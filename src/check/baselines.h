/* Pairs profiles with those of a directory of baselines, by name. */
#ifndef CHECK_BASELINES_H
#define CHECK_BASELINES_H

#include "check/runs.h"

/* The other functions need this order. */
void baselines_sort(struct runs *baselines);
/*
 * The one with the run's relative name, or NULL. With tries_longer_names, a longer end of its path
 * comes first: a wildcard gives the operands new/a and new/sub, and a baseline has new/sub/b as
 * sub/b.
 */
const struct run *baselines_find(const struct runs *baselines, const struct run *run,
                                 bool tries_longer_names);
/* Warns of the profiles that are on one side only, and counts the others. */
msprint_error *baselines_warn(const struct runs *baselines, const struct runs *runs,
                              struct warnings *warnings, size_t *pair_count);

#endif
