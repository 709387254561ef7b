/*
 * Makes one profile from the files that a process left: Massif's history, followed by either the
 * tree at exit or the snapshot of the last checkpoint.
 */
#ifndef RECORD_ASSEMBLE_H
#define RECORD_ASSEMBLE_H

#include "model/profile.h"
#include "record/outcomes.h"

/*
 * Every profile that `run` saves or checks is made here. The caller destroys it; it has all its
 * trees. A lost process gets an empty one. For a checkpoint of a live process, the log is NULL.
 */
msprint_error *assemble_profile(const struct recording *recording, const struct outcome *outcome,
                                const char *name, msprint_profile **profile);

/* Removes our private paths from the options, and all line breaks, which ms_print refuses. */
msprint_error *assemble_tidy_header(struct header *header);

#endif
