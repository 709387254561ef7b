#include "cli/job.h"

const struct command command_growth = {.name = "growth", .bit = FOR_GROWTH};
