/* A bar on standard error, for reading that takes more than half a second. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "input/origin.h"

/* NULL unless standard error is a terminal. */
struct progress *progress_begin(void);
/* Wipes the bar. Call it before printing anything, once the reading is over. */
void progress_end(void);

#endif
