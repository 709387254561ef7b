/* What the answer of `check` shares with that of `summary`. */
#ifndef RENDER_ANSWERS_SUMMARY_H
#define RENDER_ANSWERS_SUMMARY_H

#include "render/answers/answer.h"

/* For a table that shows final totals: says so if one is not the heap at exit. */
void answer_final_note(const struct answer *answer, const struct run *runs, size_t count);

#endif
