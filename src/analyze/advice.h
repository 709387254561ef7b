/* What to do when a profile cannot answer, worded for the profile at hand. Each is a clause. */
#ifndef ANALYZE_ADVICE_H
#define ANALYZE_ADVICE_H

#include "analyze/selection.h"
#include "analyze/symbols.h"

/* For one with no tree, or too few. */
const char *advice_for_trees(const struct selection *selection);
/* For one whose lumps hide too much; NULL if nothing would help. */
const char *advice_for_lumps(const msprint_profile *profile);
/* For rows that have no name. */
const char *advice_for_stripped_code(struct naming naming);

#define ADVICE_FOR_NO_HEAP                                                                         \
    "Massif saw no allocation; is the program linked statically, or has it an allocator of its "   \
    "own?"

#endif
