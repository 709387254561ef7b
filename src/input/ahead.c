#include "input/ahead.h"

#include <stdlib.h>

/* An error stays in the source, where the reader finds it after the last chunk, which is empty. */
static bool produce(void *context, size_t slot)
{
    struct ahead *ahead = context;
    error_destroy(stream_read(ahead->source, ahead->chunks + slot * STREAM_CHUNK, STREAM_CHUNK,
                              &ahead->lengths[slot]));
    return ahead->lengths[slot] > 0;
}

static msprint_error *read_ahead(struct stream *stream, char *bytes, size_t size, size_t *got)
{
    struct ahead *ahead = (struct ahead *)stream;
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

void ahead_init(struct ahead *ahead, struct stream *source, uint64_t start_at)
{
    *ahead = (struct ahead){.stream = {.read = read_ahead, .position = source->position},
                            .source = source,
                            .start_at = start_at};
}

void ahead_deinit(struct ahead *ahead)
{
    relay_destroy(ahead->relay);
    free(ahead->chunks);
    stream_deinit(&ahead->stream);
}
