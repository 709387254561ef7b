/* The lines above an answer about one tree. */
#ifndef RENDER_ANSWERS_HEADLINE_H
#define RENDER_ANSWERS_HEADLINE_H

#include "render/answers/answer.h"

/* Appends which tree it is and its total, as in "Snapshot 39, the peak: 3.1 MiB". */
void headline_write(const struct selection *selection, const struct snapshot *snapshot,
                    struct buffer *out);
/* That, the caveats and an empty line. */
void headline_answer(const struct answer *answer, const struct selection *selection,
                     const struct tree *tree);

#endif
