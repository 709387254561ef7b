/* Where bytes first come from: a file, standard input or memory. */
#ifndef INPUT_ORIGIN_H
#define INPUT_ORIGIN_H

#include "input/stream.h"

/* Callbacks for a progress bar. Any thread may call them. */
struct progress {
    void (*expect)(struct progress *progress, uint64_t bytes);
    void (*advance)(struct progress *progress, size_t bytes);
    /* When many files are read at once, their count is a better measure than their bytes. */
    void (*expect_files)(struct progress *progress, size_t count);
    void (*end_file)(struct progress *progress);
};

struct origin {
    struct stream stream;
    const char *memory; /* or NULL for a file */
    int fd;
    bool owns_fd;
    bool can_seek;
    uint64_t size; /* if it can seek */
    uint64_t offset;
    struct progress *progress; /* may be NULL */
};

/* The path "-" is standard input. On failure there is nothing to close. */
msprint_error *origin_open(struct origin *origin, const char *path, struct progress *progress);
void origin_open_memory(struct origin *origin, struct text memory);
/* A second reader of the same bytes, from an offset. Close it before the original. */
void origin_clone(struct origin *copy, const struct origin *original, uint64_t offset);
void origin_close(struct origin *origin);

#endif
