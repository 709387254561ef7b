#include "input/codec.h"

static const struct library library = LIBRARY_BZIP2;

/* A text could start with "BZh", so also require the magic of the first block or of the end. */
static bool recognizes(struct text head)
{
    struct text block = text_from(head, 4);
    return text_starts(head, TEXT("BZh")) &&
           (text_starts(block, TEXT("1AY&SY")) || text_starts(block, TEXT("\x17rE8P\x90")));
}

#ifdef HAVE_BZIP2
#include <bzlib.h>

#define FUNCTIONS(X) X(BZ2_bzDecompressInit) X(BZ2_bzDecompress) X(BZ2_bzDecompressEnd)

struct bzip2 {
    bz_stream stream;
    struct {
        FUNCTIONS(LIBRARY_POINTER)
    } call;
};

static msprint_error *begin(void *state, struct text head)
{
    (void)head;
    struct bzip2 *bzip2 = state;
    TRY(library_load(&library, FUNCTIONS(LIBRARY_NAME), &bzip2->call));
    int status = bzip2->call.BZ2_bzDecompressInit(&bzip2->stream, 0, 0);
    return status == BZ_OK ? NULL : error_no_memory();
}

static msprint_error *step(void *state, struct codec_io *io)
{
    struct bzip2 *bzip2 = state;
    bzip2->stream.next_in = (char *)io->input.data;
    bzip2->stream.avail_in = (unsigned)io->input.length;
    bzip2->stream.next_out = io->output;
    bzip2->stream.avail_out = (unsigned)io->room;
    int status = bzip2->call.BZ2_bzDecompress(&bzip2->stream);
    codec_advance(io, bzip2->stream.avail_in, bzip2->stream.avail_out);
    io->finished = status == BZ_STREAM_END;
    if (status == BZ_OK || status == BZ_STREAM_END)
        return NULL;
    return status == BZ_MEM_ERROR ? error_no_memory() : codec_corrupt("bzip2");
}

static void end(void *state)
{
    struct bzip2 *bzip2 = state;
    bzip2->call.BZ2_bzDecompressEnd(&bzip2->stream);
}
#endif

const struct codec codec_bzip2 = {"bzip2", recognizes, .library = &library,
                                  IF_BZIP2(CODEC_STEPS(bzip2))};
