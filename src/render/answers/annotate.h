/* The answer of `annotate`, as text, JSON or CSV. */
#ifndef RENDER_ANSWERS_ANNOTATE_H
#define RENDER_ANSWERS_ANNOTATE_H

#include "analyze/listing.h"
#include "render/answers/answer.h"

struct annotated {
    const struct listed_function *function;
    struct source_code code;
};

struct annotation {
    const struct selection *selection;
    const struct tree *tree;
    struct annotated *functions;
    size_t count;
    size_t functions_left_out;
};

void answer_annotate(const struct answer *answer, const struct annotation *annotation);

#endif
