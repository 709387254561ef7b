/* Who is charged for a stack. The answer depends on that stack alone. */
#ifndef ANALYZE_OWNER_H
#define ANALYZE_OWNER_H

#include "analyze/pattern.h"
#include "analyze/symbols.h"

struct owner_rules {
    struct naming naming;
    struct pattern *own; /* if not NULL, says which frames are the user's */
    bool innermost;      /* pass over nothing but runtime code */
};

/* The memory that no code of the program asked for. */
enum overhead {
    OVERHEAD_NONE,
    OVERHEAD_CXX_START_UP,
    OVERHEAD_LIBRARY_START_UP,
    OVERHEAD_LOADER,
    OVERHEAD_THREAD_STACKS,
    OVERHEAD_THREAD_ARENAS,
    OVERHEAD_KINDS
};

/* A frame that has only a name, such as "(thread stacks)". */
const struct frame *overhead_frame(enum overhead overhead);

struct owner {
    uint16_t at;       /* the index of its frame in the stack */
    uint8_t overhead;  /* enum overhead: what that frame shows the stack to be */
    bool is_known;     /* false if a lump, or the stack's end, comes before any owner */
    bool is_in_doubt;  /* a lump ended the search, so it may hide a better owner */
    bool has_cut_name; /* a frame on the way is_cut_at_hash, so it may have been misjudged */
};

/* A stack's sites, from the allocator outward. */
struct site_stack {
    const struct site *sites; /* all of them, by number */
    const uint32_t *steps;
    size_t depth;
};

struct owner owner_of(struct site_stack stack, const struct owner_rules *rules, bool is_of_pages);
/* Whether the profiler's limit on depth ended it before it reached the program's code. */
bool stack_is_cut_short(struct site_stack stack);
/*
 * Appends what was passed over on the way to the owner at this index: a few names, from the owner
 * inward, joined by line feeds.
 */
void owner_write_via(struct site_stack stack, size_t at, const struct owner_rules *rules,
                     struct buffer *names);

#endif
