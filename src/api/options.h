/* From the public options to those of the layers below. */
#ifndef API_OPTIONS_H
#define API_OPTIONS_H

#include "base/warnings.h"
#include "parse/read.h"
#include "render/report/report.h"

struct api_options {
    msprint_options given; /* with defaults for what the caller's version lacks */
    struct read_options read;
    struct report_options report;
};

/* Accepts NULL for the defaults. */
msprint_error *api_options_init(struct api_options *options, const msprint_options *given);
void api_pass_warnings(const struct api_options *options, const struct warnings *warnings);
/* Takes over an error of reading, or NULL, and names options where it names the command's flags. */
msprint_error *api_reword(msprint_error *error);

#endif
