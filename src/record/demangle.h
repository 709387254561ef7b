/*
 * Demangles with binutils' c++filt. Valgrind has a copy of the same code, so a function reads alike
 * whether or not it was inlined. No shared library has it: libstdc++'s knows nothing of Rust.
 */
#ifndef RECORD_DEMANGLE_H
#define RECORD_DEMANGLE_H

#include "base/intern.h"
#include "record/folder.h"

/*
 * Sets names[i] for each symbol i, which must hold no control byte: to the symbol if it is not
 * mangled, and to nothing if it cannot be demangled. The names point into the symbols and the
 * store.
 */
msprint_error *demangle_all(const struct intern *symbols, const struct folder *folder,
                            struct intern *store, struct text *names);

#endif
