#include "model/count.h"

const struct count_words *count_words(enum count count)
{
    static const struct count_words words[COUNT_KINDS] = {
        {"bytes", "BYTES", "live bytes", "B"},
        {"blocks", "BLOCKS", "live blocks", "blocks"},
        {"allocated_bytes", "ALLOCATED (B)", "allocated bytes", "B"},
        {"allocated_blocks", "ALLOCATIONS", "allocated blocks", "blocks"},
    };
    return &words[count];
}
