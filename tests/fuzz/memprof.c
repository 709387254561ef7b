/* Any bytes as MemProf's text: every way of reading them must agree. */
#include "support/exercise.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct read_options options = {.source = &source_memprof, .salvage = size % 2};
    if (!reports_agree((struct text){(const char *)data, size}, options))
        abort();
    return 0;
}
