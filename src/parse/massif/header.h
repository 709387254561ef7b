/* The header of massif.out: its "desc:", "cmd:" and "time_unit:" lines. */
#ifndef PARSE_MASSIF_HEADER_H
#define PARSE_MASSIF_HEADER_H

#include "input/lines.h"
#include "model/record.h"

static inline bool massif_starts_header(struct text line)
{
    return text_starts(line, TEXT("desc:")) || text_starts(line, TEXT("cmd:"));
}

static inline bool massif_starts_profile(struct text line)
{
    return massif_starts_header(line) || text_starts(line, TEXT("snapshot="));
}

/* Skips any text above the profile. Sets *is_last if a snapshot comes before the header. */
msprint_error *massif_header_seek(struct lines *lines, struct header *header, bool *is_last);
/* The next line must start the header. A unit of seconds is given as ms, with *in_seconds set. */
msprint_error *massif_header_read(struct lines *lines, struct header *header, bool *in_seconds);

#endif
