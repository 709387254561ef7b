/* A report that ms_print printed, anywhere in a text and however pasting has treated it. */
#ifndef PARSE_PASTED_PASTED_H
#define PARSE_PASTED_PASTED_H

#include "input/lines.h"
#include "model/collector.h"

/* If the text holds no report, the error lists all that a profile could have been. */
msprint_error *pasted_report_parse(struct lines *lines, struct collector *collector);
/* Whether a report's count and table start in this text. */
bool pasted_report_is_in(struct text text);

#endif
