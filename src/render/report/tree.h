/* Prints one tree of the report from its records, in memory that depends only on its depth. */
#ifndef RENDER_REPORT_TREE_H
#define RENDER_REPORT_TREE_H

#include "base/writer.h"
#include "model/choice.h"
#include "model/profile.h"

enum { REPORT_LEAST_SIDE = 4, REPORT_MOST_SIDE = 1000 };

enum report_names { NAMES_CUT_AT_HASH, NAMES_FULL, NAMES_SHORT };

struct report_options {
    double threshold;
    unsigned width;
    unsigned height;
    struct text arguments;
    enum report_names names;
    bool only_chosen_trees;
    const struct tree_choice *chosen_trees;
    size_t chosen_count;
    size_t spool_size; /* 0 for the default */
};

#define REPORT_DEFAULTS                                                                            \
    ((struct report_options){.threshold = 1, .width = 72, .height = 20, .arguments = {"", 0}})

struct tree_printer;

/* NULL if memory ran out. The options must outlive it. */
struct tree_printer *tree_printer_create(const struct report_options *options);
/* Accepts NULL. */
void tree_printer_destroy(struct tree_printer *printer);

/* Returns a floor: a node with fewer bytes is surely hidden. */
uint64_t tree_printer_begin(struct tree_printer *printer, const msprint_profile *profile,
                            const struct snapshot *snapshot, struct writer *out);
void tree_printer_add(struct tree_printer *printer, const struct node_record *records,
                      size_t count);
void tree_printer_end(struct tree_printer *printer);

#endif
