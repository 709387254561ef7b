#include "input/lines.h"

#include <stdlib.h>

/* A slice and its spans stay in the first-level cache between the scanner and the parser. */
enum { SLICE = 8 * 1024, PADDING = 2 * SCAN_BLOCK, LONG_BLANK = 64 * 1024 };

void lines_init(struct lines *lines, struct stream *stream, size_t read_size)
{
    line_scanner *scanners[SCAN_MOST_SCANNERS];
    size_t scanner_count = scan_list(scanners);
    *lines = (struct lines){.data_position = stream->position,
                            .stream = stream,
                            .scan = scanners[scanner_count - 1],
                            .read_size = read_size ? read_size : STREAM_CHUNK};
}

void lines_deinit(struct lines *lines)
{
    free(lines->data);
    free(lines->spans);
}

/* Moves the unfinished line to the front, so that it ends where an aligned read can follow. */
static msprint_error *make_room(struct lines *lines)
{
    uint32_t kept = lines->filled - lines->open_line;
    if (!lines->spans)
        lines->spans = malloc((SLICE + 2) * sizeof *lines->spans);
    if (!lines->spans ||
        !ARRAY_RESERVE(lines->data, lines->capacity, kept + lines->read_size + SLICE + PADDING))
        return error_no_memory();
    if (lines->open_line < SCAN_BLOCK)
        return NULL;
    uint32_t start = (uint32_t)(-((uintptr_t)lines->data + kept) % SCAN_BLOCK);
    memmove(lines->data + start, lines->data + lines->open_line, kept);
    lines->data_position += lines->open_line - start;
    lines->open_line = start;
    lines->scanned = lines->filled = start + kept;
    return NULL;
}

static msprint_error *read_more(struct lines *lines)
{
    size_t kept = lines->filled - lines->open_line;
    if (kept > LIMIT_LINE)
        return error_create(ERROR_REFUSED, "the line is longer than the limit of 16 MiB");
    if (lines->search_mib && lines->data_position + lines->filled > (uint64_t)lines->search_mib
                                                                        << 20)
        return error_create(ERROR_REFUSED,
                            "no profile starts within the limit of %u MiB; if one follows, cut off "
                            "the text above it",
                            lines->search_mib);
    TRY(make_room(lines));
    size_t size = LIMIT_LINE + 1 - kept;
    size_t got;
    TRY(stream_read(lines->stream, lines->data + lines->filled,
                    size < lines->read_size ? size : lines->read_size, &got));
    if (!got && kept) {
        lines->data[lines->filled] = '\n';
        lines->lacks_final_feed = true;
        got = 1;
    }
    lines->filled += (uint32_t)got;
    memset(lines->data + lines->filled, 0, PADDING);
    return NULL;
}

static msprint_error *take_batch(struct lines *lines)
{
    lines->lines_before += lines->count;
    lines->count = lines->next = 0;
    while (!lines->count) {
        if (lines->scanned == lines->filled)
            TRY(error_at_line(read_more(lines), lines->lines_before + 1));
        uint32_t unscanned = lines->filled - lines->scanned;
        if (!unscanned)
            return NULL;
        struct scan_range range = {lines->open_line, lines->scanned,
                                   lines->scanned + (unscanned < SLICE ? unscanned : SLICE)};
        lines->count = lines->scan(lines->data, range, lines->spans);
        lines->scanned = range.to;
    }
    lines->batch_start = lines->open_line;
    lines->open_line = lines->spans[lines->count - 1].end + 1;
    return NULL;
}

/* Whether the batch is blank and follows so much blank text that it can be dropped. */
static bool extends_long_blank(struct lines *lines)
{
    struct text batch = {lines->data + lines->batch_start, lines->open_line - lines->batch_start};
    bool is_long = lines->blank_bytes >= LONG_BLANK;
    lines->blank_bytes = text_trim_start(batch).length ? 0 : lines->blank_bytes + batch.length;
    return is_long && lines->blank_bytes;
}

msprint_error *lines_refill(struct lines *lines)
{
    do
        TRY(take_batch(lines));
    while (lines->squeezes_blanks && lines->count && extends_long_blank(lines));
    return NULL;
}
