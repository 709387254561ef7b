/* The kinds of text that hold a profile. */
#ifndef PARSE_SOURCE_H
#define PARSE_SOURCE_H

#include "input/lines.h"
#include "model/collector.h"

/* To add a source that users can name, define source_NAME in a file and list it below. */
struct source {
    const char *name; /* as --input-format has it */
    const char *noun; /* for messages: "a memory map" */
    bool (*matches_line)(struct text line);
    /* Fills in the header and yields at least one snapshot, or fails. */
    msprint_error *(*parse)(struct lines *lines, struct collector *collector);
};

#define NAMED_SOURCES(X) X(memprof) X(maps) X(dhat)

#define SOURCE_DECLARATION(name) extern const struct source source_##name;
NAMED_SOURCES(SOURCE_DECLARATION)
/* Ends with NULL. */
extern const struct source *const named_sources[];

/* The named source that this line could be from, or NULL. */
const struct source *source_matching_line(struct text line);

#endif
