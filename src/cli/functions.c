#include "cli/functions.h"

APPLY(add_function)
{
    return patterns_add(state, option->name, value, false);
}

static void deinit(void *state)
{
    patterns_destroy(*(struct pattern **)state);
}

// clang-format off
STATE_GROUP(options_functions, struct pattern *, deinit,
    {"function", 0, "RE", "show the functions whose names match", add_function, 0, NULL});
// clang-format on

struct pattern *functions_chosen(const struct settings *settings)
{
    return *(struct pattern **)settings_of(settings, &options_functions);
}
