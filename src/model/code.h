/* Tells the user's code from that of runtimes, allocators and other people's libraries. */
#ifndef MODEL_CODE_H
#define MODEL_CODE_H

#include "model/code_table.h"
#include "model/frame.h"

/*
 * Sets a named frame's code, header, landmark and flags from what it says by itself. Its stack can
 * overrule that: see analyze/sites.h. A NUL must follow its name, file and object.
 */
void code_classify(const struct code_table *table, struct frame *frame);

#endif
