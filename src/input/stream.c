#include "input/stream.h"

void stream_deinit(struct stream *stream)
{
    buffer_deinit(&stream->peeked);
    error_destroy(stream->error);
}

static size_t read_source(struct stream *stream, char *bytes, size_t size)
{
    size_t got = 0;
    if (!stream->ended) {
        stream->error = stream->read(stream, bytes, size, &got);
        stream->ended = stream->error || !got;
    }
    return got;
}

static struct text waiting(const struct stream *stream)
{
    return text_from(buffer_text(&stream->peeked), stream->peeked_used);
}

struct text stream_peek(struct stream *stream, size_t wanted)
{
    struct text have = waiting(stream);
    if (have.length >= wanted || stream->ended)
        return have;
    struct buffer *peeked = &stream->peeked;
    if (have.length)
        memmove(peeked->data, have.data, have.length);
    peeked->length = have.length;
    stream->peeked_used = 0;
    if (!ARRAY_RESERVE(peeked->data, peeked->capacity, wanted + STREAM_LEAST_READ)) {
        stream->error = error_no_memory();
        stream->ended = true;
    }
    while (peeked->length < wanted && !stream->ended) {
        size_t size = wanted - peeked->length;
        peeked->length += read_source(stream, peeked->data + peeked->length,
                                      size < STREAM_LEAST_READ ? STREAM_LEAST_READ : size);
    }
    return waiting(stream);
}

struct text stream_available(struct stream *stream)
{
    struct text have = waiting(stream);
    return have.length ? have : stream_peek(stream, STREAM_CHUNK / 2);
}

void stream_skip(struct stream *stream, size_t count)
{
    stream->peeked_used += count;
    stream->position += count;
}

msprint_error *stream_check(const struct stream *stream)
{
    return stream->error ? error_copy(stream->error) : NULL;
}

msprint_error *stream_read(struct stream *stream, char *bytes, size_t size, size_t *got)
{
    struct text have = text_upto(stream_peek(stream, size < STREAM_LEAST_READ ? size : 0), size);
    if (have.length) {
        memcpy(bytes, have.data, have.length);
        stream_skip(stream, have.length);
        *got = have.length;
        return NULL;
    }
    *got = read_source(stream, bytes, size);
    stream->position += *got;
    return *got ? NULL : stream_check(stream);
}

msprint_error *stream_drain(struct stream *stream, uint64_t position)
{
    while (stream->position < position) {
        size_t count = stream_available(stream).length;
        if (!count)
            return stream_check(stream);
        uint64_t left = position - stream->position;
        stream_skip(stream, count < left ? count : (size_t)left);
    }
    return NULL;
}
