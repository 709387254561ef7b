/* Iterates over every profile that some operands name: files, directories, archives or "-". */
#ifndef PARSE_PROFILES_H
#define PARSE_PROFILES_H

#include "parse/read.h"

/* A file that was named, or found in a directory. It may hold any number of profiles. */
struct profile_file {
    const char *path;
    size_t root_length; /* of the directory operand that its path starts with; 0 if it was named */
    size_t visit_count; /* of profiles and failures so far */
    void *state;        /* the visitor's: state_size bytes, zero at first */
};

/* A profile's name without the directory or archive that was named; else its base name. */
struct text profile_file_relative_name(const struct profile_file *file, struct text name);

/*
 * With a state_size of 0, the caller's thread reads the files in order.
 *
 * Otherwise several threads read a file each. Then visit, retract and needs_trees may write only to
 * file->state, and end_file gathers those states. A visitor that keeps little of each profile there
 * can read any number of files in little memory.
 *
 * Only visit is required. An error from a function here ends the iteration.
 */
struct profile_visitor {
    void *context;
    size_t state_size;
    /*
     * Gets a collector, whose profile it may take, or else a failure, which it must destroy or
     * return. The members of one archive come in order, and its links last.
     */
    msprint_error *(*visit)(void *context, struct profile_file *file, struct collector *collector,
                            msprint_error *failure);
    /* Says that a later member of the archive replaces the one that was visited under this name. */
    void (*retract)(void *context, struct profile_file *file, const char *name);
    /*
     * If this is set, a regular file is first read by quick_plan. If it then returns true, the
     * state is reset and the file is read again by the options' plan.
     */
    bool (*needs_trees)(void *context, const struct profile_file *file);
    struct collector_plan quick_plan;
    /* Called on the caller's thread for each file, in order, once the file has been read. */
    msprint_error *(*end_file)(void *context, struct profile_file *file);
    /* Called for every state, even after an error. */
    void (*deinit_state)(void *state);
};

/*
 * Operands keep their order, and a directory's files are sorted naturally by path. Inside a
 * directory or an archive, files that are not profiles are skipped. A file that cannot be read goes
 * to the visitor as a failure, so this fails only if the visitor does or memory runs out.
 */
msprint_error *profiles_visit(const char *const *operands, size_t count,
                              const struct read_options *options,
                              const struct profile_visitor *visitor);

#endif
