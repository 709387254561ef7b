#include "analyze/survey.h"

#include "analyze/view.h"

#include <stdlib.h>

msprint_error *survey_init(struct survey *survey, msprint_profile *profile,
                           struct tree_choice choice, const struct owner_rules *rules,
                           bool cumulative)
{
    *survey = (struct survey){.profile = profile};
    TRY(view_choose_tree(profile, choice, &survey->tree));
    TRY(owners_create(profile, rules, &survey->owners));
    return cumulative ? owners_accumulate(survey->owners, survey->tree, &survey->attribution)
                      : owners_attribute(survey->owners, survey->tree, &survey->attribution);
}

void survey_deinit(struct survey *survey)
{
    owners_destroy(survey->owners);
    free(survey->attribution.shares);
}
