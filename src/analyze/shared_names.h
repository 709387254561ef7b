/* Gives inlined frames the whole names that other frames on their source lines have. */
#ifndef ANALYZE_SHARED_NAMES_H
#define ANALYZE_SHARED_NAMES_H

#include "model/frames.h"

/*
 * Copies a table's list, with the names that it or another table can supply; the two may be one.
 * If it yields, it also takes the other's name for a function that only has a new scope. The texts
 * of the copy are those of both tables. The caller frees it, even after a failure.
 */
msprint_error *shared_names_complete(const struct frames *own, const struct frames *other,
                                     bool yields, struct frame **copy);

#endif
