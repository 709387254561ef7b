/* Where a command's output goes: standard output, or a file that appears whole or not at all. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "base/deflate.h"
#include "cli/atomic_file.h"
#include "cli/settings.h"

/* Must not move once opened. */
struct output {
    struct writer *writer; /* write here */
    struct writer file;
    struct deflater deflater;
    const char *name;
    int fd;
    struct atomic_file atomic; /* begun if the output is a regular file; fd is then its own */
};

/* NULL and "-" are standard output. Close it even after a failure. */
msprint_error *output_open(struct output *output, const char *path);
/* Completes the output, or if keep is false drops it. */
msprint_error *output_close(struct output *output, bool keep);

/* An error if writing the output would replace this input. */
msprint_error *output_spare(const char *output, const char *input);
bool output_is_standard(const struct settings *settings);

#endif
