/* Runs the library on bytes in memory, for unit tests and fuzz targets alike. */
#ifndef SUPPORT_EXERCISE_H
#define SUPPORT_EXERCISE_H

#include "parse/load.h"
#include "render/report/report.h"

/* The input's name in errors and warnings. */
#define INPUT_NAME "in"

/* Under the plan of the options. */
msprint_error *collect_text(struct text input, const struct read_options *options,
                            struct collector *collector);
/* Loads every tree, unless the options have a plan. On failure *profile is NULL. */
msprint_error *load_text(struct text input, struct read_options options, msprint_profile **profile);

/* Each appends the report to out and then a line for each warning, or fails and appends nothing. */
msprint_error *report_streamed(struct text input, struct read_options options,
                               struct report_options report, struct buffer *out);
msprint_error *report_loaded(struct text input, struct read_options options,
                             struct report_options report, struct buffer *out);

/*
 * Whether the streamed report, with tiny buffers and split between threads, and the loaded report
 * agree in their bytes, warnings and errors.
 */
bool reports_agree(struct text input, struct read_options options);

#endif
