/* Holds a run's figures to their limits, and finds the owners behind those that are over. */
#ifndef ANALYZE_VERDICT_H
#define ANALYZE_VERDICT_H

#include "analyze/gauge.h"
#include "analyze/runs.h"

/* Gives the run a result for each gauge, with its value alone: all that a baseline needs. */
msprint_error *verdict_note_values(struct run *run, const struct gauges *gauges);
/*
 * Adds the limits to those results. An error if the run must not pass, though none is over. The
 * baseline may be NULL, and must outlive the run. Warnings go to the selection's.
 */
msprint_error *verdict_reach(struct run *run, const struct gauges *gauges,
                             const struct run *baseline);
/*
 * For each result of the last run that is over, keeps so many of the largest owners, or of those
 * that rose most. The baseline's gauges are NULL, or have found their owners.
 */
msprint_error *verdict_blame(struct runs *runs, struct gauges *gauges,
                             const struct gauges *baseline, size_t most_owners);

#endif
