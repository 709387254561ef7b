/* Parses a large plain massif.out on several threads, with the result of parsing it on one. */
#ifndef PARSE_MASSIF_SPLIT_H
#define PARSE_MASSIF_SPLIT_H

#include "input/lines.h"
#include "input/origin.h"
#include "model/collector.h"

/* More parts would exceed the report's memory bound, and gain little on a cached file. */
enum { SPLIT_MOST_PARTS = 8 };

/* The lines are at the start of the origin, which can seek. */
msprint_error *split_parse(const struct origin *origin, struct lines *lines,
                           struct collector *collector, unsigned part_count);

#endif
