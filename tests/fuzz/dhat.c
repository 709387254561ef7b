/* Any bytes as DHAT's JSON: every way of reading them must agree, and each count must add up. */
#include "support/exercise.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Every stack has a frame, so each count's total is all in stacks that are not empty. */
static bool adds_up(const struct samples *samples, enum count count)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < samples->length; i++)
        if (samples->list[i].count == count && samples->list[i].stack != STACK_EMPTY)
            sum += samples->list[i].amount;
    return sum == samples->totals[count];
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct text input = {(const char *)data, size};
    struct read_options options = {.source = &source_dhat, .salvage = size % 2};
    if (!reports_agree(input, options))
        abort();
    msprint_profile *profile;
    error_destroy(load_text(input, options, &profile));
    /* Bytes that start as massif.out are read as that. */
    for (size_t i = 0; profile && i < profile->tree_count; i++)
        for (enum count count = COUNT_BLOCKS; count < COUNT_KINDS; count++)
            if (!adds_up(&profile->trees[i].samples, count))
                abort();
    profile_destroy(profile);
    return 0;
}
