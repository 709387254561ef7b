/*
 * The functions that were inlined at some addresses of one object, from its DWARF, through libdw.
 *
 * Only libdw's lowest layer is used. It reads the file that it is given, and never asks a
 * debuginfod server. The DWARF may be in the object, or in the file that its .gnu_debuglink names,
 * beside it or in .debug/. The system's /usr/lib/debug is not searched: those libraries are
 * nobody's own code, and every run would pay to unpack glibc's.
 */
#ifndef RECORD_DEBUG_INFO_H
#define RECORD_DEBUG_INFO_H

#include "record/objects.h"

struct inlined_frame {
    struct text bare_name; /* all that Valgrind shows */
    struct text symbol;    /* the linkage name, still mangled; else the name in its scopes */
    struct text file;
    uint64_t line;
};

struct debug_info_query {
    const uint64_t *addresses; /* in the process, ascending */
    size_t count;
    /* Called for each address with inlined frames, innermost first. They last until it returns. */
    msprint_error *(*visit)(void *context, size_t address_index, const struct inlined_frame *frames,
                            size_t frame_count);
    void *context;
};

/* An object that is gone, stripped or damaged has no inlined frames, which is no error. */
msprint_error *debug_info_visit(struct object object, const struct debug_info_query *query);

#endif
