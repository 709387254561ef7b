/* Text measured in the columns of a terminal or a monospaced font, as it is once made printable. */
#ifndef BASE_WIDTH_H
#define BASE_WIDTH_H

#include "base/text.h"

/* Removes a character from a non-empty text, and returns how many columns it takes. */
size_t width_take_character(struct text *rest);
size_t width_of(struct text text);
/* Removes and returns what fits in 4 columns or more, ending between words if it can. */
struct text width_take_line(struct text *rest, size_t columns);

#endif
