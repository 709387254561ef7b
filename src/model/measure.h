/*
 * What a profile's bytes are. It is read from the "desc:" line, so it survives every trip through
 * a report or an export.
 */
#ifndef MODEL_MEASURE_H
#define MODEL_MEASURE_H

#include "base/text.h"

enum measure {
    MEASURE_HEAP,
    MEASURE_PAGES,
    MEASURE_MEMPROF,
    MEASURE_MAPPED,
    MEASURE_RESIDENT,
};

enum measure measure_of_description(struct text description);
/* For JSON: "heap", "pages", "memprof", "mapped" or "resident". */
const char *measure_key(enum measure measure);
/* Completes "the bytes are ...". A source that is not Massif writes this in its "desc:" line. */
const char *measure_meaning(enum measure measure);

#endif
