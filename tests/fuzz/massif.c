/* Any bytes as massif.out or a pasted report, wrapped or not: all ways of reading must agree. */
#include "support/exercise.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct read_options options = {.salvage = size % 2, .accepts_excerpt = size % 4 == 2};
    if (!reports_agree((struct text){(const char *)data, size}, options))
        abort();
    return 0;
}
