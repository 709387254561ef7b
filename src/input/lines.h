/* Splits a stream into lines, which a parser takes one at a time or, for speed, in batches. */
#ifndef INPUT_LINES_H
#define INPUT_LINES_H

#include "input/scan.h"
#include "input/stream.h"

enum { LIMIT_LINE = 16 * 1024 * 1024 };

struct lines {
    /* The batch. SCAN_BLOCK bytes past the end of any line can be read. */
    char *data;
    struct line_span *spans;
    size_t count;
    size_t next; /* the first span that nobody has taken; a parser may advance it */

    uint64_t lines_before;  /* how many precede the batch */
    uint64_t data_position; /* of data[0] in the stream, modulo 2^64 */
    uint64_t blank_bytes;   /* in the latest batches, while they hold nothing else */
    bool lacks_final_feed;  /* set when the last line is reached */
    bool squeezes_blanks;   /* count, but do not give, most of a run of thousands of blank lines */
    unsigned search_mib;    /* while a parser seeks its start, how far it may read; or 0 */
    struct stream *stream;  /* not owned */
    line_scanner *scan;
    size_t read_size;
    size_t capacity;
    uint32_t batch_start;
    uint32_t open_line; /* where the line after the batch starts */
    uint32_t scanned;
    uint32_t filled;
};

/* A read_size of 0 is the default. */
void lines_init(struct lines *lines, struct stream *stream, size_t read_size);
void lines_deinit(struct lines *lines);

/* Replaces a batch that is used up. Leaves count 0 at the end. Its errors know their line. */
msprint_error *lines_refill(struct lines *lines);

/* The line that was taken last, whole but for its line feed. Valid until the next refill. */
static inline struct text lines_current(const struct lines *lines)
{
    const struct line_span *span = &lines->spans[lines->next - 1];
    uint32_t start = lines->next > 1 ? span[-1].end + 1 : lines->batch_start;
    return (struct text){lines->data + start, span->end - start};
}

/* Takes a line, which keeps any CR at its end. At the end of the stream, *found is false. */
static inline msprint_error *lines_next(struct lines *lines, struct text *line, bool *found)
{
    if (lines->next == lines->count)
        TRY(lines_refill(lines));
    *found = lines->count > 0;
    lines->next += *found;
    *line = *found ? lines_current(lines) : TEXT("");
    return NULL;
}

/* Gives back the line that was just taken. */
static inline void lines_put_back(struct lines *lines)
{
    lines->next--;
}

/* The number of the line that was taken last, from 1. */
static inline uint64_t lines_number(const struct lines *lines)
{
    return lines->lines_before + lines->next;
}

/* Where in the stream the line that was just taken starts. */
static inline uint64_t lines_position(const struct lines *lines)
{
    return lines->data_position + (uint64_t)(lines_current(lines).data - lines->data);
}

#endif
