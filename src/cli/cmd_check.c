#include "cli/job.h"

const struct command command_check = {.name = "check", .bit = FOR_CHECK};
