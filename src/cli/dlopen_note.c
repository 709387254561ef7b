/* Tells packaging tools what only the command loads. base/library.c has the rest. */
#include "base/library.h"

#ifdef LOADED_BY_COMMAND
LIBRARY_NOTE(LOADED_BY_COMMAND);
#endif
