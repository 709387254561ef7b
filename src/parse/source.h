/* The kinds of text that hold a profile, and how a file is known for one of them. */
#ifndef PARSE_SOURCE_H
#define PARSE_SOURCE_H

#include "input/lines.h"
#include "model/collector.h"

/* One that can be asked for by name. It is a file that defines source_NAME, and a row below. */
struct source {
    const char *name; /* as --input-format has it */
    const char *noun; /* for messages: "a memory map" */
    bool (*claims)(struct text line);
    /* Fills in the header and yields at least one snapshot, or fails. */
    msprint_error *(*parse)(struct lines *lines, struct collector *collector);
};

#define NAMED_SOURCES(X) X(memprof) X(maps) X(dhat)

#define SOURCE_DECLARATION(name) extern const struct source source_##name;
NAMED_SOURCES(SOURCE_DECLARATION)
extern const struct source source_massif;
/* NULL ends it. */
extern const struct source *const named_sources[];

/* NULL if there is none. */
const struct source *source_claiming(struct text line);

enum guess { GUESS_NO, GUESS_YES, GUESS_UNREADABLE /* it fails too early to tell */ };

/* Whether it is massif.out, DHAT's, or of the source asked for, if any. Peeks 1 MiB at most. */
enum guess source_guess(struct stream *stream, const struct source *asked);
/*
 * The source to read the stream as, or an error that says what the stream is instead. One that
 * was asked for, if not NULL, is taken for all but massif.out and DHAT's JSON, so that they can be
 * compared.
 */
msprint_error *source_recognize(struct stream *stream, const struct source *asked,
                                const struct source **source);

#endif
