/*
 * Finds the source files that a profile names. Those names are untrusted, so we never open them:
 * they only choose among the regular files that a walk found, and the walk follows no link.
 */
#ifndef INPUT_SOURCE_FILES_H
#define INPUT_SOURCE_FILES_H

#include "base/warnings.h"

#include <time.h>

enum { SOURCE_MOST_FILES = 500000, SOURCE_MOST_BYTES = 16 << 20 };

struct source_file {
    char *path;
    struct text base_name;
    struct buffer text; /* this and the rest are set once it is tried */
    uint64_t line_count;
    time_t modified;
    bool is_tried;
    bool is_read;
};

/* Start from {0}. */
struct source_files {
    struct source_file *list;
    size_t count;
    size_t capacity;
    size_t entries_seen;
};

void source_files_deinit(struct source_files *files);

/* Appends the relative path to the top of the git work tree, or "." outside of one. */
void source_files_default_folder(struct buffer *out);
/* Adds the files at any depth below a folder. */
msprint_error *source_files_add(struct source_files *files, const char *folder,
                                struct warnings *warnings);

/* What a profile says of some code. */
struct source_clues {
    struct text path;
    struct text function;
    uint64_t first_line;
    uint64_t last_line;
};

/*
 * Finds the file that shares the longest path suffix with the clues, and breaks ties by the other
 * clues; NULL if there is none. Warns if a tie remains, or if the file contradicts the clues.
 */
msprint_error *source_files_find(struct source_files *files, const struct source_clues *clues,
                                 const struct source_file **found, struct warnings *warnings);

#endif
