/* A stream that decodes another: one or more concatenated members, then optional zero padding. */
#ifndef INPUT_DECODER_H
#define INPUT_DECODER_H

#include "input/codec.h"
#include "input/stream.h"

struct decoder {
    struct stream stream;
    struct stream *source; /* not owned */
    const struct codec *codec;
    void *state; /* NULL between members */
};

/* The codec for a stream that starts with these bytes, or NULL. */
const struct codec *decoder_recognize(struct text head);
void decoder_init(struct decoder *decoder, const struct codec *codec, struct stream *source);
void decoder_deinit(struct decoder *decoder);

#endif
