/* A memory map, as in /proc/PID/maps and smaps: one snapshot, by file and then by permission. */
#ifndef PARSE_MAPS_H
#define PARSE_MAPS_H

#include "input/lines.h"
#include "model/collector.h"

msprint_error *maps_parse(struct lines *lines, struct collector *collector);
/* Whether the line holds a mapping. */
bool maps_claims(struct text line);

#endif
