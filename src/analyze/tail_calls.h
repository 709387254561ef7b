/* Gives back to a function the bytes that its caller was charged in a build where it has no frame.
 */
#ifndef ANALYZE_TAIL_CALLS_H
#define ANALYZE_TAIL_CALLS_H

#include "analyze/changes.h"

/* The changes are the pairs of these rankings, whose callers go by name, and are not yet ranked. */
msprint_error *tail_calls_restore(struct ranking sides[SIDES], struct changes *changes);

#endif
