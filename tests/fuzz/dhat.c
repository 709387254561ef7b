/* Any bytes as DHAT's JSON: every way of reading them must agree, and each count must add up. */
#include "support/exercise.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Every stack has a frame, so the root's count is all in its children. */
static bool adds_up(const struct tree *tree, enum count count)
{
    const uint64_t *counts = tree->counts[count];
    uint64_t sum = 0;
    FOR_EACH_CHILD (child, tree->nodes)
        sum += counts[child - tree->nodes];
    return sum == counts[0];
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
            if (profile->trees[i].counts[count] && !adds_up(&profile->trees[i], count))
                abort();
    profile_destroy(profile);
    return 0;
}
