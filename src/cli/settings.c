#include "cli/settings.h"

#include <stdlib.h>

void settings_deinit(struct settings *settings)
{
    free((void *)settings->files);
    for (size_t i = 0; settings->states[i]; i++) {
        if (settings->groups[i]->deinit)
            settings->groups[i]->deinit(settings->states[i]);
        if (settings->states[i] != settings)
            free(settings->states[i]);
    }
    intern_deinit(&settings->given);
    buffer_deinit(&settings->arguments);
    patterns_destroy(settings->selection.filter.allocators);
    patterns_destroy(settings->selection.filter.focus);
    patterns_destroy(settings->selection.filter.ignore);
    patterns_destroy(settings->owners.own);
    patterns_destroy(settings->functions);
    patterns_destroy(settings->programs);
}

void *settings_of(const struct settings *settings, const struct option_group *group)
{
    size_t i = 0;
    while (settings->groups[i] != group)
        i++;
    return settings->states[i];
}

bool settings_has_option(const struct settings *settings, struct text name)
{
    uint32_t number;
    return intern_find(&settings->given, name, &number);
}
