/* A stream that reads its source in another thread, so that a decoder runs beside the parser. */
#ifndef INPUT_READ_AHEAD_H
#define INPUT_READ_AHEAD_H

#include "base/schedule.h"
#include "input/stream.h"

struct read_ahead {
    struct stream stream;
    struct stream *source; /* not owned, and not to be touched until the deinit */
    uint64_t start_at;     /* a source shorter than this starts no thread */
    struct relay *relay;
    char *chunks;
    size_t lengths[RELAY_SLOTS];
    struct text current;
};

void read_ahead_init(struct read_ahead *ahead, struct stream *source, uint64_t start_at);
void read_ahead_deinit(struct read_ahead *ahead);

#endif
