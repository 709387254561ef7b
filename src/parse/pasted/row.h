/* The rows of a report's table, in a text that may hold other things. */
#ifndef PARSE_PASTED_ROW_H
#define PARSE_PASTED_ROW_H

#include "model/record.h"

/* The text from its first row on, without the numbers that a log's prefix may put before one. */
struct text report_rows_in_line(struct text line);
/* Removes all up to the end of the next six numbers in a run. */
msprint_error *report_row_take(struct text *rest, struct snapshot *snapshot, bool *found);

#endif
