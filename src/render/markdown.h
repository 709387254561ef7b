/* Printable text on one line, written so that Markdown, with a forge's additions, shows it as text.
 */
#ifndef RENDER_MARKDOWN_H
#define RENDER_MARKDOWN_H

#include "base/writer.h"

/* For a table's cell, or anywhere within a line. */
void markdown_write_text(struct text text, struct writer *out);
/* For the start of a line, where more signs have a meaning. */
void markdown_write_line(struct text text, struct writer *out);
/* As code where it can be, and else as text. It must not be empty. */
void markdown_write_code(struct text text, struct writer *out);

#endif
