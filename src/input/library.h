/*
 * Optional libraries are loaded when a file needs them. Linking them all would more than double
 * the start-up time, which is most of the time that a usual profile takes.
 */
#ifndef INPUT_LIBRARY_H
#define INPUT_LIBRARY_H

#include "base/error.h"

struct library {
    const char *soname;
    const char *format;  /* what it reads */
    const char *package; /* the project's name, as distributions know it */
};

/*
 * A module lists the functions that it needs in a macro, FUNCTIONS(X), and expands it with these
 * two: once for a struct of pointers, and once for the names to load into that struct.
 */
#define LIBRARY_POINTER(function) __typeof__(function) *(function);
#define LIBRARY_NAME(function) #function "\0"

/* The library stays loaded, so the pointers never go stale and there is nothing to release. */
msprint_error *library_load(const struct library *library, const char *names, void *pointers);
/* The error for a library that the build left out. */
msprint_error *library_not_built(const struct library *library);

#endif
