/* The commands' answers, each as a table, JSON or CSV. The answer's writer keeps any failure. */
#ifndef RENDER_ANSWERS_ANSWER_H
#define RENDER_ANSWERS_ANSWER_H

#include "analyze/calls.h"
#include "analyze/growth.h"
#include "analyze/listing.h"
#include "check/budget.h"
#include "check/runs.h"
#include "model/run_table.h"
#include "render/answers/layout.h"

void answer_summary(const struct answer *answer, const struct runs *runs);
/* The ranking's shape must be by site. */
void answer_top(const struct answer *answer, struct ranking *ranking);
void answer_calls(const struct answer *answer, const struct calls *calls);
void answer_growth(const struct answer *answer, const struct growth *growth);
/* The start of its first sentence, if there were enough trees. */
const char *answer_growth_verdict(const struct growth *growth);
void answer_diff(const struct answer *answer, struct diff *diff);
/* Only the array "rows", which is empty if the diff is NULL. */
void answer_diff_rows(const struct answer *answer, struct json *json, struct diff *diff);
/* The view is of the table's profile. */
void answer_runs(const struct answer *answer, const struct run_table *table, struct view *view);
void answer_check(const struct answer *answer, const struct runs *runs,
                  const struct budget *budget);

struct annotation {
    const struct selection *selection;
    const struct view_tree *tree;
    struct annotated {
        const struct listed_function *function;
        struct source_code code;
    } * functions;
    size_t count;
    size_t functions_left_out;
};

void answer_annotate(const struct answer *answer, const struct annotation *annotation);

#endif
