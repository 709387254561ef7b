#include "cli/job.h"

const struct command command_export = {.name = "export", .bit = FOR_EXPORT};
