/* What a profile's bytes measure, and how it falls short of being the whole of a run. */
#ifndef MODEL_PROVENANCE_H
#define MODEL_PROVENANCE_H

#include "base/warnings.h"
#include "model/record.h"

enum measure {
    MEASURE_HEAP,
    MEASURE_PAGES,
    MEASURE_MEMPROF,
    MEASURE_MAPPED,
    MEASURE_RESIDENT,
    MEASURE_ALLOCATED, /* a DHAT file with no lifetimes: nothing is known of what was live */
};

enum caveat {
    CAVEAT_FILTERED = 1, /* the trees hold only some stacks */
    CAVEAT_WINDOW = 2,
    CAVEAT_SALVAGED = 4,
    CAVEAT_MAY_BE_CUT = 8,
    CAVEAT_FRAGMENT = 16,   /* a tree or two of a report, with no table of the run */
    CAVEAT_UNDERCOUNT = 32, /* its source is known to have left out some memory */
    CAVEAT_UNMEASURED = 64, /* some process of its run has no whole profile */
    CAVEAT_EXCERPT = 128,   /* a report that lacks some rows, trees or lines */
    CAVEAT_END = 256,
};

/* Which run of `msprint run -o DIR/` saved a profile. Both are 0 for any other file. */
struct recording_stamp {
    uint64_t command; /* a checksum of the command that run was given */
    uint64_t time;    /* in microseconds since 1970 */
};

struct provenance {
    enum measure measure;
    unsigned caveats;
    bool ends_at_exit;    /* unlike Massif's own, the last snapshot is the heap at exit */
    bool has_no_timeline; /* the snapshots are chosen moments, such as the peak and the exit */
    bool omits_trees;     /* some that were recorded are not here, as in a report under --trees */
    bool alters_stacks;   /* they were cut by --alloc-fn, or read from a text that left doubt */
    bool lacks_inlined;   /* Valgrind could not read the debug information on inlined frames */
    bool is_sampled;      /* the snapshots were asked for from outside, and may miss the peak */
    bool never_allocates; /* its heap is zero although malloc was watched */
    uint64_t stated_snapshots; /* how many the file says that it has; 0 if it does not say */
    struct recording_stamp stamp;
    /* A profile read from a report knows nothing below this percentage; otherwise 0. */
    double report_threshold;
};

/* Names for programs, in JSON and in exports: "heap", "pages"; "filtered", "window". */
const char *measure_key(enum measure measure);
const char *caveat_key(enum caveat caveat);
/* Completes "the bytes are ...". */
const char *measure_meaning(enum measure measure);

/* Adds a clause, in lower case, for each way in which this is not a whole run's live heap. */
msprint_error *provenance_describe(const struct provenance *provenance, const char *file,
                                   struct warnings *clauses);
/* The same, as sentences. */
msprint_error *provenance_write_sentences(const struct provenance *provenance,
                                          struct warnings *sentences);

/*
 * Appends the header of massif.out, with a comment that carries the provenance unless it is that of
 * a file as Massif wrote it. A report drops the comment, as ms_print's does, so whatever makes the
 * profile partial is in the description too.
 */
msprint_error *provenance_write_header(const struct provenance *provenance,
                                       const struct header *header, struct buffer *out);
/* The words of that comment, for a format that has another place for them. */
void provenance_write_words(const struct provenance *provenance, struct buffer *out);
void provenance_read_words(struct provenance *provenance, struct text words);
/* A description, or a line of one, up to that comment. */
struct text provenance_without_keys(struct text description);
/* For each line of comment directly below the header. */
void provenance_read_comment(struct provenance *provenance, struct text line);
/* For a source with no "desc:" of its own: words that last through a report too. */
msprint_error *provenance_write_description(const struct provenance *provenance,
                                            struct buffer *out);
/* Marks a recording as cut, likewise in words, at the end of its one "desc:" line. */
msprint_error *provenance_note_kill(struct provenance *provenance, struct header *header);
void provenance_read_header(struct provenance *provenance, const struct header *header);

#endif
