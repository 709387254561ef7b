/* The one list of what counts as runtime code. */
#ifndef MODEL_CODE_TABLE_H
#define MODEL_CODE_TABLE_H

#include "base/text.h"

/* What a row of the table is matched against. Files and objects go by their base names. */
enum evidence {
    USERS_NAME,   /* looks like a runtime's name, but is the user's */
    NAME,         /* the short name */
    RUST_NAME,    /* the same, if the frame is Rust: C++ programs have a namespace "core" too */
    LIBRARY_NAME, /* the same, if the frame names no source file */
    INLINED_NAME, /* the same, if the frame was inlined */
    OBJECT,
    SOURCE,      /* the file of a C function */
    HEADER,      /* the file of an inlined frame */
    HEADER_PATH, /* the same, but the whole path */
    /* These two are as the last two, for names that a program might give a file of its own. */
    COMMON_HEADER,
    COMMON_HEADER_PATH,
};

/* A NUL must follow the subject. */
bool code_table_has(enum evidence evidence, struct text subject);

#endif
