/* Knows an allocator, or a function that only wraps one, by the words of its name. */
#ifndef MODEL_WRAPPER_H
#define MODEL_WRAPPER_H

#include "base/text.h"

/* Of a short name, and the base name of its file. */
bool wrapper_is_named(struct text name, struct text file);
/* Whether a function copies an object. Compilers write most of those, and no profile says which. */
bool wrapper_makes_copy(struct text name, struct text function, struct text file);

#endif
