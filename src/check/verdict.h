/* Holds a run's figures to their limits, and finds the owners behind those that are over. */
#ifndef CHECK_VERDICT_H
#define CHECK_VERDICT_H

#include "check/measure.h"
#include "check/runs.h"

/* Gives the run a result for each measurement, with its value alone: all that a baseline needs. */
msprint_error *verdict_note_values(struct run *run, const struct measurements *measurements);
/* Whether a figure that needs no measuring is over its limit. The run has a baseline. */
bool verdict_breaks_summary(const struct budget *budget, const struct run *run);
/*
 * Adds the limits to those results. An error if the run must not pass, though none is over. The
 * run's baseline may be NULL. Old, unless it is NULL, is the baseline measured again with the run's
 * names, and may have more of an owner.
 */
msprint_error *verdict_reach(struct run *run, const struct measurements *measurements,
                             const struct measurements *old);
/*
 * For each result of the last run that is over, keeps so many of the largest owners, or of those
 * that rose most. The baseline's measurements may be NULL.
 */
msprint_error *verdict_blame(struct runs *runs, struct measurements *measurements,
                             struct measurements *old, size_t most_owners);
/* Whether the profile breaks an absolute limit, or cannot be held to one. Says nothing. */
msprint_error *verdict_screen(const struct budget *budget, const msprint_profile *profile,
                              const struct selection_options *options,
                              const struct owner_rules *rules, bool *fails);

#endif
