/* Tells the user's frames from those of the language runtimes and the common container libraries.
 */
#ifndef ANALYZE_RUNTIME_H
#define ANALYZE_RUNTIME_H

#include "analyze/catalog.h"

/* Sets is_users for each label of the catalog. */
msprint_error *runtime_find_users(const struct catalog *catalog, bool *is_users);

#endif
