#include "input/read_ahead.h"

#include <stdlib.h>

/* The last chunk is empty. Any error stays in the source, where the reader then finds it. */
static bool produce(void *context, size_t slot)
{
    struct read_ahead *ahead = context;
    error_destroy(stream_read(ahead->source, ahead->chunks + slot * STREAM_CHUNK, STREAM_CHUNK,
                              &ahead->lengths[slot]));
    return ahead->lengths[slot] > 0;
}

static msprint_error *read_chunks(struct stream *stream, char *bytes, size_t size, size_t *got)
{
    struct read_ahead *ahead = (struct read_ahead *)stream;
    if (stream->position >= ahead->start_at) {
        ahead->start_at = UINT64_MAX;
        ahead->chunks = malloc((size_t)RELAY_SLOTS * STREAM_CHUNK);
        ahead->relay = ahead->chunks ? relay_create(produce, ahead) : NULL;
    }
    if (!ahead->relay)
        return stream_read(ahead->source, bytes, size, got);
    if (!ahead->current.length) {
        size_t slot = relay_take(ahead->relay);
        ahead->current = (struct text){ahead->chunks + slot * STREAM_CHUNK, ahead->lengths[slot]};
    }
    *got = text_upto(ahead->current, size).length;
    memcpy(bytes, ahead->current.data, *got);
    ahead->current = text_from(ahead->current, *got);
    return *got ? NULL : stream_check(ahead->source);
}

void read_ahead_init(struct read_ahead *ahead, struct stream *source, uint64_t start_at)
{
    *ahead = (struct read_ahead){.stream = {.read = read_chunks, .position = source->position},
                                 .source = source,
                                 .start_at = start_at};
}

void read_ahead_deinit(struct read_ahead *ahead)
{
    relay_destroy(ahead->relay);
    free(ahead->chunks);
    stream_deinit(&ahead->stream);
}
