/* gzip. zlib always reads the header; ISA-L, where it is installed, inflates the rest faster. */
#include "input/codec.h"

#define ZLIB_CONST
#include <zlib.h>

#ifdef HAVE_ISAL
#include <isa-l/igzip_lib.h>
#define FUNCTIONS(X) X(isal_inflate_init) X(isal_inflate)
#endif

enum { GZIP_WINDOW_BITS = 16 + MAX_WBITS, ZLIB_AT_BLOCK_START = 128 };

struct gzip {
    z_stream zlib;
    bool wants_isal;
#ifdef HAVE_ISAL
    bool header_done;
    struct {
        FUNCTIONS(LIBRARY_POINTER)
    } call;
    struct inflate_state isal;
#endif
};

static bool recognizes(struct text head)
{
    return text_starts(head, TEXT("\x1f\x8b"));
}

static msprint_error *begin_zlib(void *state, struct text head)
{
    (void)head;
    struct gzip *gzip = state;
    return inflateInit2(&gzip->zlib, GZIP_WINDOW_BITS) == Z_OK ? NULL : error_no_memory();
}

static msprint_error *step_zlib(void *state, struct codec_io *io)
{
    struct gzip *gzip = state;
    z_stream *zlib = &gzip->zlib;
    zlib->next_in = (const Bytef *)io->input.data;
    zlib->avail_in = (uInt)io->input.length;
    zlib->next_out = (Bytef *)io->output;
    zlib->avail_out = (uInt)io->room;
    int status = inflate(zlib, gzip->wants_isal ? Z_BLOCK : Z_NO_FLUSH);
    codec_advance(io, zlib->avail_in, zlib->avail_out);
    io->finished = status == Z_STREAM_END;
    if (status == Z_OK || status == Z_STREAM_END || status == Z_BUF_ERROR)
        return NULL;
    return status == Z_MEM_ERROR ? error_no_memory() : codec_corrupt("gzip");
}

static void end(void *state)
{
    inflateEnd(&((struct gzip *)state)->zlib);
}

#ifdef HAVE_ISAL
static msprint_error *begin(void *state, struct text head)
{
    static const struct library isal = LIBRARY_ISAL;
    struct gzip *gzip = state;
    msprint_error *absent = library_load(&isal, FUNCTIONS(LIBRARY_NAME), &gzip->call);
    gzip->wants_isal = !absent;
    error_destroy(absent);
    if (gzip->wants_isal) {
        gzip->call.isal_inflate_init(&gzip->isal);
        gzip->isal.crc_flag = ISAL_GZIP_NO_HDR_VER;
    }
    return begin_zlib(state, head);
}

static msprint_error *step(void *state, struct codec_io *io)
{
    struct gzip *gzip = state;
    if (!gzip->header_done) {
        TRY(step_zlib(state, io));
        gzip->header_done = gzip->wants_isal && (gzip->zlib.data_type & ZLIB_AT_BLOCK_START);
        return NULL;
    }
    struct inflate_state *isal = &gzip->isal;
    isal->next_in = (uint8_t *)io->input.data;
    isal->avail_in = (uint32_t)io->input.length;
    isal->next_out = (uint8_t *)io->output;
    isal->avail_out = (uint32_t)io->room;
    int status = gzip->call.isal_inflate(isal);
    codec_advance(io, isal->avail_in, isal->avail_out);
    io->finished = isal->block_state == ISAL_BLOCK_FINISH;
    return status == ISAL_DECOMP_OK ? NULL : codec_corrupt("gzip");
}
#else
#define begin begin_zlib
#define step step_zlib
#endif

const struct codec codec_gzip = {"gzip", recognizes, CODEC_STEPS(gzip)};
const struct codec codec_gzip_zlib = {
    "gzip", recognizes, .state_size = sizeof(struct gzip), begin_zlib, step_zlib, end,
};
