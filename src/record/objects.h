/*
 * Where Valgrind loaded each executable and shared library, by its own account. The addresses
 * differ from one of its releases to the next. It logs them under the option below, and also
 * under -v -v, but that makes the tool talk throughout the run.
 */
#ifndef RECORD_OBJECTS_H
#define RECORD_OBJECTS_H

#include "base/buffer.h"
#include "base/intern.h"

#define OBJECTS_OPTION "--trace-redir=yes"
/* Starts the line that has an object's path. The next has its addresses. */
#define OBJECTS_HEADING "Reading syms from "

struct object {
    const char *path;
    uint64_t bias; /* an address in the process, less the same address in the file */
};

/* Each pair of path and bias, once. Start from {0}. */
struct objects {
    struct intern keys;    /* the bias, and then the path */
    struct buffer pending; /* the key whose bias is still to come */
};

/* Takes each debugging line of a log, without its prefix. */
msprint_error *objects_read_line(struct objects *objects, struct text line);
/* The number is below keys.count. The path lasts as long as the set. */
struct object objects_get(const struct objects *objects, size_t number);
void objects_deinit(struct objects *objects);

#endif
