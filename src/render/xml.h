/* Any bytes as XML text. */
#ifndef RENDER_XML_H
#define RENDER_XML_H

#include "base/buffer.h"

/* Control bytes and bytes that are not UTF-8 become \xNN. */
void xml_append_text(struct buffer *out, struct text text);

#endif
