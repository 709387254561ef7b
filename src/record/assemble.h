/*
 * Makes one profile from the files that a process left: Massif's history, followed by either the
 * tree at exit or the snapshot of the last checkpoint.
 *
 * Valgrind's core writes the tree at exit, and knows less than Massif: not the time in instructions
 * or bytes, the rounding of blocks, or the options that shape a tree. So we place that tree just
 * after the last snapshot and cut it to Massif's depth. We leave it out if --alloc-fn or
 * --ignore-fn would make it disagree with the other trees.
 */
#ifndef RECORD_ASSEMBLE_H
#define RECORD_ASSEMBLE_H

#include "model/profile.h"
#include "record/outcomes.h"

/*
 * The outcome must not be OUTCOME_LOST. The caller destroys the profile, which has all its trees.
 */
msprint_error *assemble_profile(const struct recording *recording, const struct outcome *outcome,
                                const char *name, msprint_profile **profile);

/* Removes our private paths from the options, and all line breaks, which ms_print refuses. */
msprint_error *assemble_tidy_header(struct header *header);

#endif
