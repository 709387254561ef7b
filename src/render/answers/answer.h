/* The answers of summary, top, growth, diff and check, each as a table, JSON or CSV. */
#ifndef RENDER_ANSWERS_ANSWER_H
#define RENDER_ANSWERS_ANSWER_H

#include "analyze/budget.h"
#include "analyze/diff_stacks.h"
#include "analyze/growth.h"
#include "analyze/ranking.h"
#include "analyze/runs.h"
#include "render/table.h"

enum layout { LAYOUT_TABLE, LAYOUT_JSON, LAYOUT_CSV, LAYOUT_MARKDOWN };

struct answer {
    struct writer *out;
    enum layout layout;
    struct table_style style;
    size_t row_limit; /* 0 for the default: 20 in a table, and all otherwise */
    bool shows_stacks;
    bool is_part; /* of a longer answer, which says what to try next */
    const struct warnings *warnings;
};

void answer_summary(const struct answer *answer, const struct runs *runs);
void answer_top(const struct answer *answer, const struct ranking *ranking, bool cumulative);
void answer_growth(const struct answer *answer, const struct owner_series *series,
                   const struct growth *growth);
/* The start of its first sentence, if there were enough trees. */
const char *answer_growth_verdict(const struct growth *growth);
/* The stacks may be NULL. */
void answer_diff(const struct answer *answer, const struct ranking sides[SIDES],
                 const struct diff *diff, const struct diff_stacks *stacks);
void answer_check(const struct answer *answer, const struct runs *runs,
                  const struct budget *budget);

#endif
