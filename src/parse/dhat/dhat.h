/* The JSON of Valgrind's DHAT, and of the Rust crate of that name. It is read by source_dhat. */
#ifndef PARSE_DHAT_DHAT_H
#define PARSE_DHAT_DHAT_H

#include "input/stream.h"

/* Whether the stream is such a file from its start. It looks no further ahead than it is told. */
bool dhat_recognizes(struct stream *stream, size_t look_ahead);

#endif
