#include "parse/source.h"

#define SOURCE_ADDRESS(name) &source_##name,
const struct source *const named_sources[] = {NAMED_SOURCES(SOURCE_ADDRESS) NULL};

const struct source *source_matching_line(struct text line)
{
    const struct source *const *source = named_sources;
    while (*source && !(*source)->matches_line(line))
        source++;
    return *source;
}
