/*
 * The whole names of inlined frames. Valgrind labels such a frame "0x12137B: add (log.rs:15)", and
 * the object's debug information knows that this is two_adds::Log::add.
 *
 * A label gets a name only if an object was loaded at its address, and has a function inlined there
 * with the same bare name, file and line. That much agreement identifies the function whichever
 * process the label came from. So the labels and objects of a whole run are pooled: each object is
 * read once, and a forked process, whose log lists none, needs nothing special. A label that fits
 * two different functions keeps its name.
 */
#ifndef RECORD_INLINED_NAMES_H
#define RECORD_INLINED_NAMES_H

#include "record/debug_info.h"
#include "record/folder.h"

/* Start from {0}. It lasts as long as the child process that rewrites the labels. */
struct inlined_names {
    struct intern labels; /* each starts with its address */
    struct text *whole;   /* by label, once found: the label to write instead, or nothing */
    size_t found_count;
    struct intern texts;
};

/* For each label that was added. The folder is for temporary files. */
msprint_error *inlined_names_find(struct inlined_names *names, const struct objects *objects,
                                  const struct folder *folder);

#endif
