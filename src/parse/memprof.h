/* The text dumps of LLVM's MemProf, full or terse: a snapshot for each dump. */
#ifndef PARSE_MEMPROF_H
#define PARSE_MEMPROF_H

#include "input/lines.h"
#include "model/collector.h"

msprint_error *memprof_parse(struct lines *lines, struct collector *collector);
/* Whether the line starts one of MemProf's records. */
bool memprof_claims(struct text line);

#endif
