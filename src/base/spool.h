/* Output that has to wait: in memory up to a limit, and then in an unlinked file in $TMPDIR. */
#ifndef BASE_SPOOL_H
#define BASE_SPOOL_H

#include "base/writer.h"

/* Must not move once initialized. */
struct spool {
    struct writer writer; /* write here, and never flush */
    int fd;               /* -1 until memory is full */
};

msprint_error *spool_init(struct spool *spool, size_t memory_limit);
void spool_deinit(struct spool *spool);
/* Whether a spool can be expected to hold more than its memory does. */
bool spool_has_directory(void);
/* The bytes must have been written without a failure. */
msprint_error *spool_read(const struct spool *spool, uint64_t start, char *bytes, size_t count);
/* Writes the bytes from start up to end to out, which keeps any failure. */
void spool_copy(const struct spool *spool, uint64_t start, uint64_t end, struct writer *out);

#endif
