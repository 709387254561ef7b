/*
 * Where every parser sends its records. The collector builds the profile's table of snapshots and
 * passes each tree to a sink, which stores it, prints it or lets it go.
 *
 * A snapshot counts only once it has ended, so after an error the profile holds the whole ones.
 */
#ifndef MODEL_COLLECTOR_H
#define MODEL_COLLECTOR_H

#include "model/profile.h"

struct collector;

struct tree_sink {
    /* Sets collector->state from collector->plan.settings. */
    msprint_error *(*create)(struct collector *collector);
    void (*destroy)(void *state);
    /* Whether the tree of collector->current is wanted. Only then are the next two called.
     * It may raise collector->floor. */
    bool (*begin)(struct collector *collector);
    msprint_error *(*nodes)(struct collector *collector, const struct node_record *records,
                            size_t count);
    msprint_error *(*end)(struct collector *collector);
    /* Takes over the trees of a later part of the file, before its snapshots are added. */
    msprint_error *(*join)(struct collector *collector, struct collector *part);
};

struct collector_plan {
    const struct tree_sink *sink; /* NULL to check the trees and keep none */
    const void *settings;         /* the sink's; must outlive the collector */
    /* Bound the table's size. The first, last, marked and largest snapshots always stay. */
    bool downsamples;
    unsigned keeps; /* for the store: enum store_form */
    bool may_defer; /* the sink honours defers_trees */
};

struct collector {
    struct collector_plan plan;
    void *state; /* the sink's */
    msprint_profile *profile;
    struct snapshot current;
    /*
     * Known after a tree's root. Below a node with fewer bytes than this, a parser may leave out
     * others like it, or give them 0 bytes and no label, but must give every ancestor of a node.
     */
    uint64_t floor;
    uint64_t tree_position; /* where the current tree starts in the file, if that is known */
    /* The tree's counts other than bytes, if its source sets this before the end. */
    const struct samples *other_counts;
    uint32_t trees_seen;
    bool is_part;           /* holds a later part of a file that was split */
    bool defers_trees;      /* the store notes only where they are: see parse/massif/deferred.h */
    bool reads_past_damage; /* the parser did: what it kept is not only what came before */
    bool accepts_excerpt;   /* a report with parts missing is a warning, if it has a tree */
    bool root_seen;
    bool tree_wanted;
};

/* On failure there is nothing to deinit. */
msprint_error *collector_init(struct collector *collector, const struct collector_plan *plan,
                              const char *name);
/* For a later part of the file that whole is reading. */
msprint_error *collector_init_part(struct collector *part, const struct collector *whole);
/* Accepts a collector that is all zero. */
void collector_deinit(struct collector *collector);

/* The caller destroys the profile. The collector still needs its deinit. */
msprint_profile *collector_take_profile(struct collector *collector);

/* For each snapshot: begin, then its nodes in batches of one or more if it has a tree, then end. */
msprint_error *collector_begin(struct collector *collector, const struct snapshot *snapshot);
msprint_error *collector_nodes(struct collector *collector, const struct node_record *records,
                               size_t count);
msprint_error *collector_end(struct collector *collector);

/* In place of begin and end, for the tree of a snapshot that is in the table already. */
void collector_begin_tree(struct collector *collector, const struct snapshot *snapshot);
msprint_error *collector_end_tree(struct collector *collector);

/* How many snapshots have ended. */
size_t collector_count(const struct collector *collector);
/* Moves a part's snapshots and trees to the end. If that succeeds, the part is all zero. */
msprint_error *collector_join(struct collector *collector, struct collector *part);
/* Call once the header is known and the last snapshot has ended. */
msprint_error *collector_finish(struct collector *collector);

/* For parsers: the error for a node deeper than LIMIT_DEPTH. */
msprint_error *collector_too_deep(void);

#endif
