/*
 * Makes one profile of the files that a process has left: Massif's history, and then either the
 * tree at exit or the moment of the last checkpoint.
 *
 * The tree at exit is from Valgrind's core, which knows less than Massif does: not the time in
 * instructions or bytes, the rounding of blocks, or the options that shape a tree. So it is put
 * just after the last snapshot and cut to Massif's depth, or left out if it would be at odds.
 */
#ifndef RECORD_ASSEMBLE_H
#define RECORD_ASSEMBLE_H

#include "model/profile.h"
#include "record/outcomes.h"

/* The outcome is not a lost one. The caller destroys the profile, which has all of its trees. */
msprint_error *assemble_profile(const struct recording *recording, const struct outcome *outcome,
                                const char *name, msprint_profile **profile);

/* Takes private paths out of the options, and line breaks out of all, which ms_print refuses. */
msprint_error *assemble_tidy_header(struct header *header);

#endif
