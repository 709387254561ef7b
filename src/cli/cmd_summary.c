#include "cli/job.h"

const struct command command_summary = {.name = "summary", .bit = FOR_SUMMARY};
