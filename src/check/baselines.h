/*
 * Pairs profiles with those of a directory of baselines: by name, and where the name holds a
 * process id, by command.
 *
 * Commands are tried whole, then without the program's directory, then without the words that only
 * one side has, then as the program's name alone. Each try looks only at what the earlier ones left
 * over on both sides. Baselines that match alike become one, with the largest value of each figure,
 * so the largest is held to the largest. But a directory is not emptied when `msprint run` records
 * it again, and an old figure could hide a rise, so only the freshest of them count.
 */
#ifndef CHECK_BASELINES_H
#define CHECK_BASELINES_H

#include "check/budget.h"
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

/* Whether any could be paired by its command. */
bool baselines_have_numbers(const struct runs *baselines);
/*
 * Pairs all the runs at once, and sorts them for baselines_paired. They need no results. Sets each
 * one's baseline and is_lesser; a baseline that joins another gets that one as its own.
 */
msprint_error *baselines_pair(struct runs *baselines, struct runs *survey, bool tries_longer_names);
/* The run of this name among those, or NULL. */
const struct run *baselines_paired(const struct runs *survey, const struct run *run);

/*
 * Tells of each baseline that no run was paired with: as a failure of the runs, or if there are
 * warnings, among those.
 */
msprint_error *baselines_find_unpaired(const struct runs *baselines, struct runs *runs,
                                       struct warnings *warnings);
/*
 * An error if a baseline has an owner that a limit is on, and none of the runs that are paired with
 * it has. It may only have been renamed, and would then pass at any size.
 */
msprint_error *baselines_find_lost_owner(const struct runs *runs, const struct budget *budget);

#endif
