/* One tree with its owners: what `top` shows, and one side of a comparison. */
#ifndef ANALYZE_SURVEY_H
#define ANALYZE_SURVEY_H

#include "analyze/owners.h"
#include "model/store.h"

/* Start from {0}. */
struct survey {
    const msprint_profile *profile; /* not owned */
    const struct tree *tree;
    struct owners *owners;
    struct attribution attribution;
};

/* Deinit it even after a failure. Warnings go to the profile. */
msprint_error *survey_init(struct survey *survey, msprint_profile *profile,
                           struct tree_choice choice, const struct owner_rules *rules,
                           bool cumulative);
void survey_deinit(struct survey *survey);

#endif
