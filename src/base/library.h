/*
 * Optional libraries are loaded when a file needs them. Linking them all would more than double
 * the start-up time, which is most of the time that a usual profile takes.
 */
#ifndef BASE_LIBRARY_H
#define BASE_LIBRARY_H

#include "base/error.h"

/* For each NAME in src/libraries.txt, the build defines LIBRARY_NAME to initialize one of these.
 * If it has the library, it defines HAVE_NAME, and IF_NAME(...) keeps its arguments. */
struct library {
    const char *soname;
    const char *supports;
    const char *project;
    const char *package; /* Debian's, for building */
};

/*
 * A module lists the functions that it needs in a macro, FUNCTIONS(X), and expands it with these
 * two: once for a struct of pointers, and once for the names to load into that struct.
 */
#define LIBRARY_POINTER(function) __typeof__(function) *(function);
#define LIBRARY_NAME(function) #function "\0"

/* The library stays loaded, so the pointers never go stale and there is nothing to release. */
msprint_error *library_load(const struct library *library, const char *names, void *pointers);
/* The error for a library that the build left out, with what the user can do instead. */
msprint_error *library_not_built(const struct library *library, const char *instead);

/* Defines the note that tells packaging tools what we load: "dlopen() Metadata for ELF Files". */
#ifdef __ELF__
#define LIBRARY_NOTE(json)                                                                         \
    __attribute__((used, section(".note.dlopen"), aligned(4))) static const struct {               \
        uint32_t owner_size, content_size, type;                                                   \
        char owner[4], content[sizeof(json)];                                                      \
    } dlopen_note = {sizeof "FDO", sizeof(json), 0x407c0c0a, "FDO", json}
#else
#define LIBRARY_NOTE(json) struct no_dlopen_note
#endif

#endif
