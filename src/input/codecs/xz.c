#include "input/codec.h"

static const struct library library = LIBRARY_XZ;

static bool recognizes(struct text head)
{
    return text_starts(head, TEXT("\3757zXZ\0"));
}

#ifdef HAVE_XZ
#include <lzma.h>

#define FUNCTIONS(X) X(lzma_stream_decoder) X(lzma_code) X(lzma_end)

/* The largest window, and a little for the decoder itself. */
#define MEMORY_LIMIT ((UINT64_C(2048) + 16) << 20)

struct xz {
    lzma_stream stream;
    struct {
        FUNCTIONS(LIBRARY_POINTER)
    } call;
};

static msprint_error *begin(void *state, struct text head)
{
    (void)head;
    struct xz *xz = state;
    TRY(library_load(&library, FUNCTIONS(LIBRARY_NAME), &xz->call));
    lzma_ret status = xz->call.lzma_stream_decoder(&xz->stream, MEMORY_LIMIT, 0);
    return status == LZMA_OK ? NULL : error_no_memory();
}

static msprint_error *step(void *state, struct codec_io *io)
{
    struct xz *xz = state;
    xz->stream.next_in = (const uint8_t *)io->input.data;
    xz->stream.avail_in = io->input.length;
    xz->stream.next_out = (uint8_t *)io->output;
    xz->stream.avail_out = io->room;
    lzma_ret status = xz->call.lzma_code(&xz->stream, LZMA_RUN);
    codec_advance(io, xz->stream.avail_in, xz->stream.avail_out);
    io->finished = status == LZMA_STREAM_END;
    if (status == LZMA_OK || status == LZMA_STREAM_END || status == LZMA_BUF_ERROR)
        return NULL;
    if (status == LZMA_MEMLIMIT_ERROR)
        return codec_window_too_large("xz");
    /* The header that names the filters has passed its own checksum by now. */
    if (status == LZMA_OPTIONS_ERROR)
        return error_create(ERROR_REFUSED, "the xz data uses a filter or option that this system's "
                                           "liblzma does not know; unpack it with a newer xz");
    return status == LZMA_MEM_ERROR ? codec_no_memory_for_window("xz") : codec_corrupt("xz");
}

static void end(void *state)
{
    struct xz *xz = state;
    xz->call.lzma_end(&xz->stream);
}
#endif

const struct codec codec_xz = {"xz", recognizes, .library = &library, IF_XZ(CODEC_STEPS(xz))};
