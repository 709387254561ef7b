/* What a decoder must do for one format. input/decoder.c drives the codecs. */
#ifndef INPUT_CODEC_H
#define INPUT_CODEC_H

#include "base/library.h"
#include "base/text.h"

struct codec_io {
    struct text input;
    char *output;
    size_t room;
    bool finished; /* set when the stream has ended and its checksum was right */
};

struct codec {
    const char *name;
    bool (*recognizes)(struct text head);
    const struct library *library; /* if it needs one; when that is not built in, begin is NULL */
    /* A text encoding: it has no end mark, and does not count as a wrapper. */
    bool is_text;
    size_t state_size;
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
msprint_error *codec_no_memory_for_window(const char *name);

/* The rest of a codec whose file has a struct for its state, and begin, step and end. */
#define CODEC_STEPS(state) .state_size = sizeof(struct state), begin, step, end

/* The codecs, in the order that they are tried. Each NAME is a codec_NAME in input/codecs. */
#define CODECS(X) X(gzip) X(zstd) X(xz) X(bzip2) X(unicode) X(carriage_returns)

#define CODEC_DECLARE(name) extern const struct codec codec_##name;
CODECS(CODEC_DECLARE)
/* As codec_gzip, but never uses ISA-L. Tests compare the two. */
extern const struct codec codec_gzip_zlib;

#endif
