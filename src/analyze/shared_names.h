/* Gives inlined frames the whole names that other frames on their source lines have. */
#ifndef ANALYZE_SHARED_NAMES_H
#define ANALYZE_SHARED_NAMES_H

#include "model/profile.h"

/*
 * Copies a profile's list of frames, with the names that it or another can supply; the two may be
 * one. If it yields, it also takes the other's name for a function that only has a new scope. The
 * texts of the copy are those of both profiles. The caller frees it, even after a failure.
 */
msprint_error *shared_names_complete(const msprint_profile *own, const msprint_profile *other,
                                     bool yields, struct frame **copy);

#endif
