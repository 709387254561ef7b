/* A place in the code: a node's label, and all that it says. */
#ifndef MODEL_FRAME_H
#define MODEL_FRAME_H

#include "base/buffer.h"

/* Whose code a frame is; model/code.h decides. */
enum code_kind {
    CODE_UNKNOWN, /* a lump, or a label that says nothing */
    CODE_RUNTIME, /* a language's runtime, or a common container library */
    CODE_LIBRARY, /* someone else's, by where it is installed or by its name */
    CODE_OWN,
};

/* What a file suggests of the functions that were inlined from it. */
enum header_kind {
    HEADER_OTHER,
    HEADER_COMMON, /* a runtime has one of that name, but so might a program */
    HEADER_RUNTIME,
};

/* Runtime frames that show what a stack is for. */
enum landmark {
    LANDMARK_NONE,
    LANDMARK_LOADER,
    LANDMARK_THREAD_STACK,
    LANDMARK_THREAD_ARENA,
    LANDMARK_CXX_POOL,    /* libstdc++'s buffer for exceptions */
    LANDMARK_CXX_RUNTIME, /* a nameless frame in libstdc++: that buffer, if the loader calls it */
};

/* How the label of a root starts under --pages-as-heap. */
#define PAGES_ROOT " (page allocation syscalls)"

/* Stands for frames that a pasted tree leaves out of the middle of a stack. */
#define LABEL_OF_GAP " ..."

/* For a lump whose label states none. */
#define NO_THRESHOLD UINT32_MAX

/* The texts are empty where the label does not say. */
struct frame {
    struct text function; /* whole; empty for "???" */
    struct text file;
    struct text object;
    uint64_t line;
    uint64_t address;
    uint64_t places;    /* how many siblings a lump stands for */
    uint32_t threshold; /* that a lump's label states, in hundredths of a percent */
    bool has_address;
    bool lost_address;
    bool is_lump;
    bool is_cut; /* a lump of what was lost from a text that was cut short */

    /* The rest is set only in a table of frames. */
    bool is_nameless;    /* "???", or a placeholder for an inlined function */
    bool has_scope;      /* as an inlined frame's name has not, unless its recording completed it */
    bool is_rusts;       /* and neither a runtime's nor a known library's */
    bool is_wrapper;     /* of an allocator, or an allocator itself */
    bool makes_copy;     /* a copy constructor, an assignment, or the like in Rust or Fortran */
    bool is_closure;     /* a lambda or closure that is not yet named under its caller */
    bool is_cut_at_hash; /* as ms_print leaves "{lambda()#1}", with no location */
    bool is_launcher;    /* the main function of an installed program */
    bool marks_file;     /* its name shows that all of its file is the same kind of code */
    uint8_t landmark;    /* enum landmark */
    uint8_t code;        /* enum code_kind */
    uint8_t header;      /* enum header_kind */
    uint32_t file_number; /* the same for all frames of one file; below the table's file count */
    struct text label;
    struct text name; /* the short name; never empty */
};

/* What follows a short name's last scope. Valgrind gives an inlined function no more. */
static inline struct text name_without_scopes(struct text name)
{
    return text_from(name, text_find_last(name, ':') + 1);
}

/* The parts of a frame that has nothing but this name. */
#define FRAME_NAMED(name) ((struct frame){.function = (name), .file = TEXT(""), .object = TEXT("")})

/* The texts point into the label. */
struct frame frame_parse(struct text label);
/* Appends the label that Massif would give a frame with these parts. */
void frame_write_label(const struct frame *frame, struct buffer *out);

/*
 * Appends the function without its return type, template arguments, parameters, clone suffix or
 * hash; "???" if it has none. A label that is free text stays as it is.
 */
void frame_short_name(const struct frame *frame, struct buffer *out);

/* Whether the file is a C or C++ source, as against a header. */
bool path_is_compiled_alone(struct text path);

#endif
