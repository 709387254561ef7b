#include "cli/job.h"

const struct command command_diff = {.name = "diff", .bit = FOR_DIFF};
