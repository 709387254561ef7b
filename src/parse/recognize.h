/* Tells from a stream's first bytes which source can parse it. Peeks at about 1 MiB at most. */
#ifndef PARSE_RECOGNIZE_H
#define PARSE_RECOGNIZE_H

#include "parse/source.h"

extern const struct source source_massif;

enum guess { GUESS_NO, GUESS_YES, GUESS_UNREADABLE /* the stream fails too early to tell */ };

/*
 * For a file that the user did not name: whether it is massif.out, DHAT's JSON, or of the source
 * that the user asked for (which may be NULL).
 */
enum guess recognize_guess(struct stream *stream, const struct source *asked);
/*
 * Chooses the source for a stream, or returns an error that says what the stream is instead.
 * massif.out and DHAT's JSON are recognized even if the user asked for another source, so that one
 * command can compare them with files of that source.
 */
msprint_error *recognize_source(struct stream *stream, const struct source *asked,
                                const struct source **source);

#endif
