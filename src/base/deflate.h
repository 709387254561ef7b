/* A writer that compresses with gzip into another. */
#ifndef BASE_DEFLATE_H
#define BASE_DEFLATE_H

#include "base/writer.h"

#define ZLIB_CONST
#include <zlib.h>

/* Must not move once initialized. */
struct deflater {
    struct writer writer; /* write here */
    struct writer *out;
    z_stream zlib;
};

/* On failure there is nothing to finish. */
msprint_error *deflater_init(struct deflater *deflater, struct writer *out);
/* Ends the gzip data, hands any failure to out, and releases the deflater. */
void deflater_finish(struct deflater *deflater);

#endif
