/* The "desc:", "cmd:" and "time_unit:" lines of massif.out. */
#ifndef PARSE_MASSIF_HEADER_H
#define PARSE_MASSIF_HEADER_H

#include "input/lines.h"
#include "model/record.h"

static inline bool massif_starts_header(struct text line)
{
    return text_starts(line, TEXT("desc:")) || text_starts(line, TEXT("cmd:"));
}

/* The next line must start the header. A unit of seconds is given as ms, with *in_seconds set. */
msprint_error *massif_read_header(struct lines *lines, struct header *header, bool *in_seconds);

#endif
