/* The answer of `calls`, as tables, JSON or CSV. */
#ifndef RENDER_ANSWERS_CALLS_H
#define RENDER_ANSWERS_CALLS_H

#include "analyze/calls.h"
#include "render/answers/answer.h"

void answer_calls(const struct answer *answer, const struct calls *calls);

#endif
