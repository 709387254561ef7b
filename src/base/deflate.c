#include "base/deflate.h"

enum { GZIP_WINDOW_BITS = 16 + MAX_WBITS, MEMORY_LEVEL = 8 };

static void compress_input(struct deflater *deflater, int flush)
{
    char chunk[16 * 1024];
    do {
        deflater->zlib.next_out = (Bytef *)chunk;
        deflater->zlib.avail_out = sizeof chunk;
        deflate(&deflater->zlib, flush);
        writer_put(deflater->out, chunk, sizeof chunk - deflater->zlib.avail_out);
    } while (!deflater->zlib.avail_out);
}

static msprint_error *take(void *context, const char *bytes, size_t count)
{
    struct deflater *deflater = context;
    for (struct text rest = {bytes, count}; rest.length; rest = text_from(rest, WRITER_CAPACITY)) {
        deflater->zlib.next_in = (const Bytef *)rest.data;
        deflater->zlib.avail_in = (uInt)text_upto(rest, WRITER_CAPACITY).length;
        compress_input(deflater, Z_NO_FLUSH);
    }
    return writer_check(deflater->out);
}

msprint_error *deflater_init(struct deflater *deflater, struct writer *out)
{
    *deflater = (struct deflater){.out = out};
    TRY(writer_init(&deflater->writer, WRITER_CAPACITY, take, deflater));
    if (deflateInit2(&deflater->zlib, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW_BITS,
                     MEMORY_LEVEL, Z_DEFAULT_STRATEGY) == Z_OK)
        return NULL;
    writer_deinit(&deflater->writer);
    return error_no_memory();
}

void deflater_finish(struct deflater *deflater)
{
    writer_fail(deflater->out, writer_flush(&deflater->writer));
    compress_input(deflater, Z_FINISH);
    deflateEnd(&deflater->zlib);
    writer_deinit(&deflater->writer);
}
