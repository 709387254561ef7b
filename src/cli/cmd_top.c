#include "cli/job.h"

const struct command command_top = {.name = "top", .bit = FOR_TOP};
