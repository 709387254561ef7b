#include "input/decoder.h"

#include <stdlib.h>

enum { LONGEST_MAGIC = 16, LONGEST_CHARACTER = 4 };

const struct codec *decoder_recognize(struct text head)
{
#define ADDRESS(name) &codec_##name,
    static const struct codec *const codecs[] = {CODECS(ADDRESS)};
    for (size_t i = 0; i < COUNT_OF(codecs); i++)
        if (codecs[i]->recognizes(head))
            return codecs[i];
    return NULL;
}

msprint_error *codec_corrupt(const char *name)
{
    return error_create(ERROR_CORRUPT, "the %s data is corrupt, or fails its checksum", name);
}

msprint_error *codec_window_too_large(const char *name)
{
    return error_create(ERROR_REFUSED,
                        "the %s window is larger than the limit of 2 GiB; unpack the file first",
                        name);
}

msprint_error *codec_no_memory_for_window(const char *name)
{
    return error_create(ERROR_SYSTEM,
                        "out of memory for the %s window that this file was compressed with; "
                        "raise the limit on memory, or compress it again at a lower level",
                        name);
}

static void skip_padding(struct stream *source)
{
    size_t zeros;
    do {
        struct text next = stream_available(source);
        for (zeros = 0; zeros < next.length && !next.data[zeros];)
            zeros++;
        stream_skip(source, zeros);
    } while (zeros);
}

/* Leaves the state NULL if the source has ended. */
static msprint_error *begin_member(struct decoder *decoder)
{
    const struct codec *codec = decoder->codec;
    if (!codec->is_text)
        skip_padding(decoder->source);
    struct text head = stream_peek(decoder->source, LONGEST_MAGIC);
    if (!head.length)
        return stream_check(decoder->source);
    if (!codec->is_text && !codec->recognizes(head))
        return error_first(
            stream_check(decoder->source),
            error_create(ERROR_DAMAGED, "other bytes follow the end of the %s data", codec->name));
    if (!codec->begin)
        return library_not_built(codec->library, "unpack the file first");
    void *state = calloc(1, codec->state_size);
    msprint_error *error = state ? codec->begin(state, head) : error_no_memory();
    if (error)
        free(state);
    else
        decoder->state = state;
    return error;
}

static void end_member(struct decoder *decoder)
{
    if (decoder->state && decoder->codec->end)
        decoder->codec->end(decoder->state);
    free(decoder->state);
    decoder->state = NULL;
}

/* Called when the codec made no progress. Sets *ended if the data ends properly here. */
static msprint_error *find_more_input(struct decoder *decoder, size_t unused, bool *ended)
{
    if (stream_peek(decoder->source, unused + 1).length > unused)
        return NULL;
    TRY(stream_check(decoder->source));
    *ended = decoder->codec->is_text && !unused;
    return *ended ? NULL
                  : error_create(ERROR_DAMAGED, "the %s data is cut short", decoder->codec->name);
}

static msprint_error *fill(struct decoder *decoder, struct codec_io *io)
{
    for (bool ended = false; !ended && io->room >= LONGEST_CHARACTER;) {
        if (!decoder->state)
            TRY(begin_member(decoder));
        if (!decoder->state)
            break;
        io->input = stream_available(decoder->source);
        io->finished = false;
        struct codec_io before = *io;
        TRY(decoder->codec->step(decoder->state, io));
        stream_skip(decoder->source, before.input.length - io->input.length);
        if (io->finished)
            end_member(decoder);
        else if (io->input.length == before.input.length && io->room == before.room)
            TRY(find_more_input(decoder, io->input.length, &ended));
    }
    return NULL;
}

static msprint_error *read_decoded(struct stream *stream, char *bytes, size_t size, size_t *got)
{
    struct codec_io io = {.room = size};
    io.output = bytes;
    msprint_error *error = fill((struct decoder *)stream, &io);
    *got = size - io.room;
    return error;
}

void decoder_init(struct decoder *decoder, const struct codec *codec, struct stream *source)
{
    *decoder = (struct decoder){.stream.read = read_decoded, .source = source, .codec = codec};
}

void decoder_deinit(struct decoder *decoder)
{
    end_member(decoder);
    stream_deinit(&decoder->stream);
}
