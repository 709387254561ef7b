/* Any bytes as XML text, measured in the columns of a monospaced font. */
#ifndef RENDER_XML_H
#define RENDER_XML_H

#include "base/buffer.h"

/* Control bytes and bytes that are not UTF-8 become \xNN. */
void xml_append_text(struct buffer *out, struct text text);
size_t xml_columns(struct text text);
/* Removes and returns what fits a line of 4 columns or more, ending between words if it can. */
struct text xml_take_line(struct text *rest, size_t columns);

#endif
