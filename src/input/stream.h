/* Bytes that come once, in order: from a file, memory, a decoder or a member of an archive. */
#ifndef INPUT_STREAM_H
#define INPUT_STREAM_H

#include "base/buffer.h"

struct stream;

/*
 * Gives up to size bytes, where size is at least STREAM_LEAST_READ; 0 bytes at the end. The bytes
 * that it gives are good even if it also returns an error.
 */
typedef msprint_error *stream_reader(struct stream *stream, char *bytes, size_t size, size_t *got);

enum { STREAM_LEAST_READ = 16, STREAM_CHUNK = 128 * 1024 };

/* Each kind of stream has this as its first member, with read set and the rest zero. */
struct stream {
    stream_reader *read;
    struct buffer peeked;
    size_t peeked_used;
    uint64_t position;    /* bytes read or skipped */
    msprint_error *error; /* met by read; reported once the bytes before it are used up */
    bool ended;
};

void stream_deinit(struct stream *stream);

/* Gives 0 bytes only at the end or with an error. An error repeats on each later call. */
msprint_error *stream_read(struct stream *stream, char *bytes, size_t size, size_t *got);
/*
 * The coming bytes, which stay in the stream: at least wanted of them, unless it ends or fails
 * first. They are valid until the next call on the stream.
 */
struct text stream_peek(struct stream *stream, size_t wanted);
/* The bytes that were peeked at, or else the next chunk. Empty only if the stream ends or fails. */
struct text stream_available(struct stream *stream);
/* Passes over bytes that were peeked at. */
void stream_skip(struct stream *stream, size_t count);
/* A copy of the error that the stream has met, or NULL. */
msprint_error *stream_check(const struct stream *stream);
/* Reads and drops all before this position, so that checksums on the way are verified. */
msprint_error *stream_drain(struct stream *stream, uint64_t position);

#endif
