/* Reduces a demangled symbol to the name that its author would say. */
#ifndef MODEL_SHORT_NAME_H
#define MODEL_SHORT_NAME_H

#include "base/buffer.h"

/* Appends at least one byte for a symbol that is not empty. Takes time linear in its length. */
void short_name_append(struct text symbol, struct buffer *out);

#endif
