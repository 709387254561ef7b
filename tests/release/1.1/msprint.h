/*
 * libmsprint: read the heap profiles of Valgrind's Massif, walk them, ask who owns the bytes, and
 * render the report that ms_print prints. See libmsprint(3). SPDX-License-Identifier: MIT
 *
 * The library never prints, exits or keeps global state. A function that can fail returns NULL on
 * success, and otherwise an error that the caller destroys. A loaded profile never changes, so any
 * number of threads may read it.
 */
#ifndef MSPRINT_H
#define MSPRINT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MSPRINT_VERSION "1.1.0"

/* The version of the library in use, which may be later than MSPRINT_VERSION. */
const char *msprint_version(void);

/* Errors */

typedef struct msprint_error msprint_error;

/* Later versions may add causes. */
typedef enum msprint_cause {
    MSPRINT_SYSTEM = 1,  /* opening, reading, writing or memory failed */
    MSPRINT_DAMAGED = 2, /* the input is cut or corrupt; salvage may read its start */
    MSPRINT_REFUSED = 3, /* the input is no profile, is ambiguous, or is past a limit */
    MSPRINT_MISUSED = 4  /* the options are wrong */
} msprint_cause;

msprint_cause msprint_error_cause(const msprint_error *error);
/* "FILE:LINE: cause", without the parts that do not apply. It lives as long as the error. */
const char *msprint_error_message(const msprint_error *error);
/* The line of the input that is at fault, from 1; 0 if no line is. */
uint64_t msprint_error_line(const msprint_error *error);
/* Accepts NULL. */
void msprint_error_destroy(msprint_error *error);

/* Options */

/* Start from MSPRINT_OPTIONS_INIT. Wherever options are taken, NULL means these defaults. */
typedef struct msprint_options {
    size_t size; /* sizeof(msprint_options), so that later versions can add members */

    /* Rendering */
    double threshold;      /* hide nodes below this percentage of their snapshot: 0 to 100 */
    unsigned graph_width;  /* 4 to 1000 */
    unsigned graph_height; /* 4 to 1000 */
    const char *arguments; /* shown after "ms_print arguments:"; NULL for nothing */

    /* Reading */
    const char *member; /* the profile to take from an archive; NULL if it holds only one */
    int salvage;        /* nonzero: keep the whole snapshots of a damaged file, and warn */
    unsigned threads;   /* at most this many; with 0 or 1 the library starts none */
    /* Called in the caller's thread, once for each warning; may be NULL. */
    void (*warn)(void *warn_context, const char *message);
    void *warn_context;
} msprint_options;

#define MSPRINT_OPTIONS_INIT                                                                       \
    {                                                                                              \
        sizeof(msprint_options), 1.0, 72, 20, NULL, NULL, 0, 1, NULL, NULL                         \
    }

/* Loading. The input may be compressed or archived, or be a report that ms_print printed. */

typedef struct msprint_profile msprint_profile;

/* The path "-" is standard input. On failure *profile is NULL. */
msprint_error *msprint_load_file(const char *path, const msprint_options *options,
                                 msprint_profile **profile);
/* The profile keeps no pointer into data. */
msprint_error *msprint_load_memory(const void *data, size_t size, const msprint_options *options,
                                   msprint_profile **profile);
/* Accepts NULL. Ends the life of the profile's strings and nodes. */
void msprint_profile_destroy(msprint_profile *profile);

/* The command line that was profiled. */
const char *msprint_profile_command(const msprint_profile *profile);
/* "i" (instructions), "ms" or "B" (bytes allocated and freed). */
const char *msprint_profile_time_unit(const msprint_profile *profile);

/* Snapshots, by their position in the file, from 0 */

typedef enum msprint_field {
    MSPRINT_NUMBER = 0, /* the number that the file gives the snapshot */
    MSPRINT_TIME = 1,
    MSPRINT_HEAP = 2,   /* bytes that the program asked for */
    MSPRINT_EXTRA = 3,  /* bytes of allocator overhead */
    MSPRINT_STACKS = 4, /* bytes of stack */
    MSPRINT_TOTAL = 5,  /* heap + extra + stacks */
    MSPRINT_MARKED = 6  /* 1 if Massif marked it as the peak, else 0 */
} msprint_field;

typedef struct msprint_node msprint_node;

/* At least 1. */
size_t msprint_snapshot_count(const msprint_profile *profile);
/* The position of the largest total; on a tie, of one with a tree. In an xtree file, of curB. */
size_t msprint_snapshot_peak(const msprint_profile *profile);
/* 0 if there is no such position or field. */
uint64_t msprint_snapshot_value(const msprint_profile *profile, size_t position,
                                msprint_field field);
/* The root of the snapshot's tree; NULL if it has none, or there is no such position. */
const msprint_node *msprint_snapshot_tree(const msprint_profile *profile, size_t position);

/* Trees. The root is the allocator, and a node's children are its callers. */

uint64_t msprint_node_bytes(const msprint_node *node);
/* Such as "0x4005E7: main (a.c:3)". It has the file's bytes, up to any NUL. */
const char *msprint_node_label(const msprint_profile *profile, const msprint_node *node);
/* Each gives NULL if there is none. Trees can be 10,000 deep: these walk one without recursion. */
const msprint_node *msprint_node_parent(const msprint_node *node);
const msprint_node *msprint_node_first_child(const msprint_node *node);
const msprint_node *msprint_node_next_sibling(const msprint_node *node);

/* A node's frame. A part that the profile does not give is "" or 0. */

/* The function without its types, such as "app::Index::build"; "???" if it has no name. */
const char *msprint_node_name(const msprint_profile *profile, const msprint_node *node);
/* The function as the label has it: *length bytes, with no NUL after them. */
const char *msprint_node_function(const msprint_profile *profile, const msprint_node *node,
                                  size_t *length);
const char *msprint_node_file(const msprint_profile *profile, const msprint_node *node);
const char *msprint_node_object(const msprint_profile *profile, const msprint_node *node);
uint64_t msprint_node_line(const msprint_profile *profile, const msprint_node *node);
uint64_t msprint_node_address(const msprint_profile *profile, const msprint_node *node);

/* Answers: the rows that the commands top, growth and diff print */

typedef enum msprint_count {
    MSPRINT_BYTES = 0, /* that are live */
    MSPRINT_BLOCKS = 1,
    MSPRINT_ALLOCATED_BYTES = 2, /* in the whole run */
    MSPRINT_ALLOCATED_BLOCKS = 3
} msprint_count;

/* Massif's own profiles have only MSPRINT_BYTES; xtree files and DHAT's have all four. */
int msprint_profile_has_count(const msprint_profile *profile, msprint_count count);

typedef enum msprint_grain {
    MSPRINT_BY_FUNCTION = 0,
    MSPRINT_BY_LINE = 1,
    MSPRINT_BY_FILE = 2,
    MSPRINT_BY_OBJECT = 3,
    MSPRINT_BY_ADDRESS = 4
} msprint_grain;

/* Start from MSPRINT_RULES_INIT. Wherever rules are taken, NULL means these defaults. */
typedef struct msprint_rules {
    size_t size; /* sizeof(msprint_rules), so that later versions can add members */
    msprint_count count;
    msprint_grain by; /* what one owner is */
    int innermost;    /* nonzero: wrappers, libraries and frames with no name are owners too */
    int full_names;

    /* POSIX extended expressions, or NULL */
    const char *alloc_fn; /* the whole names of allocators, whose callers are charged */
    const char *own;      /* only frames that match are the program's own */
    const char *focus;    /* keep only the stacks with a frame that matches */
    const char *ignore;   /* drop those with one */
} msprint_rules;

#define MSPRINT_RULES_INIT                                                                         \
    {                                                                                              \
        sizeof(msprint_rules), MSPRINT_BYTES, MSPRINT_BY_FUNCTION, 0, 0, NULL, NULL, NULL, NULL    \
    }

/* In place of a position: the peak, or if that has no tree, the largest snapshot that has one. */
#define MSPRINT_AT_PEAK SIZE_MAX

/* An answer keeps no pointer into a profile or the rules. On failure *answer is NULL. */
typedef struct msprint_answer msprint_answer;

/* The owners of a snapshot's tree, largest first. */
msprint_error *msprint_top(const msprint_profile *profile, size_t position,
                           const msprint_rules *rules, msprint_answer **answer);
/* The owners that grow steadily, fastest first. It fails if there are too few trees to tell. */
msprint_error *msprint_growth(const msprint_profile *profile, const msprint_rules *rules,
                              msprint_answer **answer);
/* The owners that differ between two trees, largest change first. */
msprint_error *msprint_diff(const msprint_profile *old_profile, size_t old_position,
                            const msprint_profile *new_profile, size_t new_position,
                            const msprint_rules *rules, msprint_answer **answer);
/* Accepts NULL. Ends the life of the answer's strings. */
void msprint_answer_destroy(msprint_answer *answer);

typedef enum msprint_part {
    MSPRINT_NAME = 0,
    MSPRINT_FILE = 1,
    MSPRINT_OBJECT = 2,
    MSPRINT_VIA = 3,   /* the names that were passed over, from the owner inward, a line each */
    MSPRINT_CALLER = 4 /* in growth: what tells the paths that grow from the owner's others */
} msprint_part;

typedef enum msprint_figure {
    MSPRINT_AMOUNT = 0,     /* of the rules' count; in a diff, the new; in growth, the rise */
    MSPRINT_OLD_AMOUNT = 1, /* in a diff */
    MSPRINT_LINE = 2,
    MSPRINT_ADDRESS = 3,      /* with MSPRINT_BY_ADDRESS */
    MSPRINT_MAY_BE_HIDDEN = 4 /* in a diff: 1 if a lump on one side may hide the owner */
} msprint_figure;

/* In place of a row: the whole tree, and what in it has no owner. Growth has only the first: the
 * heap at the end of its window, and as the old amount, at the start. */
#define MSPRINT_ROW_TOTAL SIZE_MAX
#define MSPRINT_ROW_UNATTRIBUTED (SIZE_MAX - 1)

size_t msprint_answer_rows(const msprint_answer *answer);
/* "" and 0 if there is no such row, part or figure. */
const char *msprint_answer_text(const msprint_answer *answer, size_t row, msprint_part part);
uint64_t msprint_answer_value(const msprint_answer *answer, size_t row, msprint_figure figure);
/* The warnings, from 0, such as of a pattern that matched nothing; NULL after the last. */
const char *msprint_answer_warning(const msprint_answer *answer, size_t index);

/* The report */

/* Takes all of the bytes and returns 0, or returns an errno value, which ends the rendering. */
typedef int msprint_write_fn(void *context, const void *data, size_t size);

msprint_error *msprint_render(const msprint_profile *profile, const msprint_options *options,
                              msprint_write_fn *write, void *context);
/*
 * Gives the same bytes as loading and rendering, in a few megabytes however large the trees are. A
 * long report waits in an unlinked file in $TMPDIR. Nothing is written until all has been read.
 */
msprint_error *msprint_render_file(const char *path, const msprint_options *options,
                                   msprint_write_fn *write, void *context);

#ifdef __cplusplus
}
#endif

#endif
