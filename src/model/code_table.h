/* The one list of what counts as runtime code, or as other people's libraries. */
#ifndef MODEL_CODE_TABLE_H
#define MODEL_CODE_TABLE_H

#include "base/error.h"
#include "base/text.h"

/* What a row of the table is matched against. Files and objects go by their base names. */
enum evidence {
    USERS_NAME,   /* looks like a runtime's name, but is the user's */
    NAME,         /* the short name */
    RUST_NAME,    /* the same, if the frame is Rust: C++ programs have a namespace "core" too */
    RUST_GENERIC, /* the same, for "<Type as Trait>::method" with no source file */
    BARE_NAME,    /* the same, if the frame names no source file */
    INLINED_NAME, /* the same, if the frame was inlined */
    GO_NAME,      /* the same, if its file is Go's */
    ZIG_NAME,     /* or Zig's */
    OBJECT,
    SOURCE,        /* the file of a C function */
    SHARED_SOURCE, /* the same, for a name that programs use too, if it is in a shared object */
    HEADER,        /* the file of an inlined frame */
    HEADER_PATH,   /* the same, but the whole path */
    /* These two are as the last two, for names that a program might give a file of its own. */
    COMMON_HEADER,
    COMMON_HEADER_PATH,
    RUNTIME_PATH, /* a whole path for which the rows of base names still count */

    /* These make it a library's, not a runtime's. */
    THIRD_PARTY_NAME,
    THIRD_PARTY_PATH, /* of the file */
    SYSTEM_PATH,      /* of the object */

    /* These go by the name, the file and the object. */
    OF_LOADER,
    OF_THREAD_STACK,
    OF_THREAD_ARENA,
    OF_GLIBC,
    EVIDENCE_KINDS
};

/* The list, indexed for quick searches. It is one block, which the caller frees. */
struct code_table;
msprint_error *code_table_create(struct code_table **table);

/* A NUL must follow the subject. */
bool code_table_has(const struct code_table *table, enum evidence evidence, struct text subject);

#endif
