/* Text measured in the columns of a terminal or a monospaced font, as it is once made printable. */
#ifndef BASE_WIDTH_H
#define BASE_WIDTH_H

#include "base/text.h"

/* Removes a character from a non-empty text, and returns how many columns it takes. */
size_t width_take_character(struct text *rest);
size_t width_of(struct text text);
/* Removes and returns what fits in 4 columns or more, ending between words if it can. */
struct text width_take_line(struct text *rest, size_t columns);

/*
 * Which part of a text that is too wide is cut. CUT_FOLDERS cuts the start, at a slash if it can.
 */
enum cut { CUT_END, CUT_MIDDLE, CUT_START, CUT_FOLDERS };
struct cut_text {
    struct text start;
    struct text end;
};
/* What is left to show on either side of an ellipsis, in that many columns. */
struct cut_text width_cut(struct text text, size_t columns, enum cut cut);

#endif
