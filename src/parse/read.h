/* Reads one plain file, which may have come out of wrappers, into a collector. */
#ifndef PARSE_READ_H
#define PARSE_READ_H

#include "input/unwrap.h"
#include "parse/recognize.h"

/* Start from {0}. */
struct read_options {
    struct collector_plan plan;
    const struct source *source; /* NULL to recognize it */
    const char *member;          /* NULL for any */
    bool salvage;
    bool accepts_excerpt; /* of a report: the question is about one tree */
    unsigned threads;
    struct progress *progress;
    bool *has_members; /* if not NULL, parse/load.h says here whether it met an archive */
    /* 0 for the defaults. Tests make them tiny. */
    size_t read_size;
    size_t bytes_per_thread;
};

/* On failure there is nothing to deinit. */
msprint_error *read_entry(const struct input_entry *entry, const struct read_options *options,
                          struct collector *collector);

/*
 * Turns an error into a warning on a profile that has whole snapshots, if --salvage was given and
 * the error is damage. Otherwise returns it, saying what --salvage would give.
 */
msprint_error *read_salvage(msprint_error *error, const struct read_options *options,
                            struct collector *collector);

#endif
