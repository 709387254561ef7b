/*
 * The one place that decides whether a profile's figures can be trusted to meet a limit. An error
 * says why not. A doubt that a sound profile can raise too is only a warning, added to the
 * selection's.
 */
#ifndef ANALYZE_VOUCH_H
#define ANALYZE_VOUCH_H

#include "analyze/gauge.h"
#include "analyze/runs.h"

/* That it is the whole of its run. */
msprint_error *vouch_for_profile(struct selection *selection);
/* That it knows this figure. */
msprint_error *vouch_for_figure(struct selection *selection, enum metric metric);
/* Whether the lump hides no more than was left out of the recording itself. */
bool vouch_for_lump(const msprint_profile *profile, const struct frame *lump);
/* That a value which is at most this much would be so with nothing hidden. */
msprint_error *vouch_for_pass(struct selection *selection, const struct gauge *gauge,
                              uint64_t most);
/* That two runs can be compared. */
msprint_error *vouch_for_baseline(const struct run *baseline, const struct run *run,
                                  struct warnings *warnings);

#endif
