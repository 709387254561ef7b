/* Files that people mistake for a Massif profile. */
#ifndef PARSE_FOREIGN_H
#define PARSE_FOREIGN_H

#include "base/text.h"

/* What a file that starts so is and what to do with it, or NULL if it is none of those known. */
const char *foreign_describe(struct text head);

#endif
