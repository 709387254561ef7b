/* The lines above an answer about one tree. */
#ifndef RENDER_ANSWERS_HEADLINE_H
#define RENDER_ANSWERS_HEADLINE_H

#include "render/answers/answer.h"

/* The bytes of a row for the stack. They are live bytes, but no filter can say whose. */
uint64_t headline_stack_bytes(const struct selection *selection, const struct tree *tree);
/* Appends which tree it is, its total and its time. */
void headline_write(const struct selection *selection, const struct snapshot *snapshot,
                    struct buffer *out);
/* That, what shares are of, the caveats and an empty line. */
void headline_answer(const struct answer *answer, const struct selection *selection,
                     const struct tree *tree, bool has_stack_row);

#endif
