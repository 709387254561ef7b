#include "model/measure.h"

#include "base/buffer.h"

static const struct {
    const char *key;
    const char *meaning;
} measures[] = {
    [MEASURE_HEAP] = {"heap", "live heap"},
    [MEASURE_PAGES] = {"pages", "address space (--pages-as-heap=yes), not live heap"},
    [MEASURE_MEMPROF] = {"memprof", "an upper bound on live heap: live at each MemProf dump, "
                                    "or freed since the one before"},
    [MEASURE_MAPPED] = {"mapped", "address space from a memory map, not live heap"},
    [MEASURE_RESIDENT] = {"resident", "resident pages (Rss) from a memory map, not live heap"},
};

enum measure measure_of_description(struct text description)
{
    if (text_contains(description, TEXT("--pages-as-heap=yes")))
        return MEASURE_PAGES;
    for (size_t i = MEASURE_MEMPROF; i < COUNT_OF(measures); i++)
        if (text_contains(description, text_of(measures[i].meaning)))
            return (enum measure)i;
    return MEASURE_HEAP;
}

const char *measure_key(enum measure measure)
{
    return measures[measure].key;
}

const char *measure_meaning(enum measure measure)
{
    return measures[measure].meaning;
}
