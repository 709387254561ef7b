/* What a parser yields and a renderer takes, whatever the source: a header, snapshots and nodes. */
#ifndef MODEL_RECORD_H
#define MODEL_RECORD_H

#include "base/buffer.h"
#include "model/count.h"

enum { LIMIT_DEPTH = 10000, LIMIT_SNAPSHOTS = 10000000 };

enum time_unit { TIME_INSTRUCTIONS, TIME_MILLISECONDS, TIME_BYTES };

/* As the file has them, with any '#' and further lines, so that it can be written again. */
struct header {
    struct buffer description; /* whole lines: "desc:", the text, a line feed */
    struct buffer command;     /* what follows "cmd: " */
    enum time_unit time_unit;
};

/* The value after a name such as "--depth=" in desc:. As for Valgrind, the last one counts. */
struct text header_option(const struct header *header, struct text name);

struct text command_first_word(struct text command);

static inline struct text command_program(struct text command)
{
    return path_base_name(command_first_word(command));
}

static inline bool header_is_heaptracks(const struct header *header)
{
    return text_starts(buffer_text(&header->description), TEXT("desc: heaptrack"));
}

/* "i", "ms" or "B". */
const char *time_unit_name(enum time_unit unit);
bool time_unit_parse(struct text name, enum time_unit *unit);

/* In the order that breaks a tie for the peak. */
enum snapshot_kind { SNAPSHOT_PLAIN, SNAPSHOT_DETAILED, SNAPSHOT_MARKED };

/* The word after "heap_tree=". */
static inline struct text snapshot_kind_name(enum snapshot_kind kind)
{
    return kind == SNAPSHOT_PLAIN      ? TEXT("empty")
           : kind == SNAPSHOT_DETAILED ? TEXT("detailed")
                                       : TEXT("peak");
}

struct snapshot {
    uint64_t number;
    uint64_t time;
    uint64_t heap;
    uint64_t extra;
    uint64_t stacks;
    uint32_t tree_index; /* how many trees precede it in the file */
    uint8_t kind;        /* enum snapshot_kind; all but SNAPSHOT_PLAIN have a tree */
    bool is_tally;       /* in an xtree file: counts something other than live bytes */
    uint8_t tally_count; /* enum count, if a tally is of one; else COUNT_BYTES */
};

/* Cannot overflow: the collector refuses such a snapshot. */
static inline uint64_t snapshot_total(const struct snapshot *snapshot)
{
    return snapshot->heap + snapshot->extra + snapshot->stacks;
}

/* For bsearch among snapshots that have trees, or among the trees, which start with theirs. */
int snapshot_compare_trees(const void *a, const void *b);

/* Whether a is a better peak than b. */
static inline bool snapshot_outranks(const struct snapshot *a, const struct snapshot *b)
{
    return snapshot_total(a) != snapshot_total(b) ? snapshot_total(a) > snapshot_total(b)
                                                  : a->kind > b->kind;
}

enum node_flag {
    NODE_LEAF = 1,
    NODE_LAST = 2, /* no sibling follows; set on a root too */
    /* A leaf labelled " in K+ places, ...": it stands for K children that a report left out. */
    NODE_REPORT_LUMP = 4,
};

/* Nodes come in pre-order. The label is valid only during the call that passes the record. */
struct node_record {
    uint64_t bytes;    /* at most the snapshot's total, unless NODE_REPORT_LUMP */
    const char *label; /* with its leading space, if any */
    uint32_t label_length;
    uint16_t depth; /* 0 for the root; at most LIMIT_DEPTH */
    uint8_t flags;
};

static inline struct text record_label(const struct node_record *record)
{
    return (struct text){record->label, record->label_length};
}

#endif
