/* Knows an allocator, or a function that only wraps one, by the words of its name. */
#ifndef MODEL_WRAPPER_H
#define MODEL_WRAPPER_H

#include "base/text.h"

/* Of a short name, and the base name of its file. */
bool wrapper_is_named(struct text name, struct text file);

#endif
