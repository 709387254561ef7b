#include "input/codec.h"

static const struct library library = LIBRARY_ZSTD;

static bool recognizes(struct text head)
{
    bool is_skippable_frame =
        text_starts(text_from(head, 1), TEXT("\x2a\x4d\x18")) && (head.data[0] & 0xF0) == 0x50;
    return is_skippable_frame || text_starts(head, TEXT("\x28\xb5\x2f\xfd"));
}

#ifdef HAVE_ZSTD
#include <zstd.h>
#include <zstd_errors.h>

#define FUNCTIONS(X)                                                                               \
    X(ZSTD_createDCtx)                                                                             \
    X(ZSTD_DCtx_setParameter) X(ZSTD_decompressStream) X(ZSTD_getErrorCode) X(ZSTD_freeDCtx)

struct zstd {
    ZSTD_DCtx *context;
    struct {
        FUNCTIONS(LIBRARY_POINTER)
    } call;
};

static msprint_error *begin(void *state, struct text head)
{
    (void)head;
    struct zstd *zstd = state;
    TRY(library_load(&library, FUNCTIONS(LIBRARY_NAME), &zstd->call));
    zstd->context = zstd->call.ZSTD_createDCtx();
    if (!zstd->context)
        return error_no_memory();
    zstd->call.ZSTD_DCtx_setParameter(zstd->context, ZSTD_d_windowLogMax,
                                      sizeof(size_t) > 4 ? 31 : 30);
    return NULL;
}

static msprint_error *step(void *state, struct codec_io *io)
{
    struct zstd *zstd = state;
    ZSTD_inBuffer in = {io->input.data, io->input.length, 0};
    ZSTD_outBuffer out = {io->output, io->room, 0};
    size_t status = zstd->call.ZSTD_decompressStream(zstd->context, &out, &in);
    codec_advance(io, in.size - in.pos, out.size - out.pos);
    io->finished = status == 0;
    switch (zstd->call.ZSTD_getErrorCode(status)) {
    case ZSTD_error_no_error:
        return NULL;
    case ZSTD_error_memory_allocation:
        return codec_no_memory_for_window("zstd");
    case ZSTD_error_frameParameter_windowTooLarge:
        return codec_window_too_large("zstd");
    default:
        return codec_corrupt("zstd");
    }
}

static void end(void *state)
{
    struct zstd *zstd = state;
    zstd->call.ZSTD_freeDCtx(zstd->context);
}
#endif

const struct codec codec_zstd = {"zstd", recognizes, .library = &library,
                                 IF_ZSTD(CODEC_STEPS(zstd))};
