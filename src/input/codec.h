/* What a decoder must do for one format. input/decoder.c lists the codecs and drives them. */
#ifndef INPUT_CODEC_H
#define INPUT_CODEC_H

#include "base/error.h"
#include "base/text.h"

struct codec_io {
    struct text input;
    char *output;
    size_t room;
    bool finished; /* set when the stream has ended and its checksum was right */
};

struct codec {
    const char *name;
    /* Changes the spelling of text: has no end mark and does not count as a wrapper. */
    bool is_text;
    size_t state_size;
    bool (*recognizes)(struct text head);
    /* The state is zeroed. If this fails, end is not called. */
    msprint_error *(*begin)(void *state, struct text head);
    /* Uses what it can of the input and the room, and says so with codec_advance. */
    msprint_error *(*step)(void *state, struct codec_io *io);
    void (*end)(void *state); /* may be NULL */
};

static inline void codec_advance(struct codec_io *io, size_t input_left, size_t room_left)
{
    io->input = text_from(io->input, io->input.length - input_left);
    io->output += io->room - room_left;
    io->room = room_left;
}

msprint_error *codec_corrupt(const char *name);
msprint_error *codec_window_too_large(const char *name);

extern const struct codec codec_gzip, codec_zstd, codec_xz, codec_bzip2;
extern const struct codec codec_unicode, codec_carriage_returns;
/* The twin of codec_gzip that never uses ISA-L. */
extern const struct codec codec_gzip_zlib;

#endif
