/* The sink that keeps trees in the profile: all of them, or only those that an answer needs. */
#ifndef MODEL_STORE_H
#define MODEL_STORE_H

#include "model/choice.h"
#include "model/collector.h"

enum { STORE_MOST_CHOICES = 3, STORE_MOST_TREES = STORE_MOST_CHOICES + COUNT_KINDS };

enum store_form {
    STORE_SAMPLES = 1,       /* for answers */
    STORE_NODES = 2,         /* for copies of the profile, and the library's nodes */
    STORE_SPOOLED_NODES = 4, /* the same, outside memory */
};

struct store_settings {
    struct tree_choice choices[STORE_MOST_CHOICES];
    size_t choice_count;
};

/*
 * Keeps the chosen trees, and an xtree file's tallies; with NULL, every tree. They are kept as
 * samples and as nodes, unless the caller changes plan.keeps.
 */
struct collector_plan store_plan(const struct store_settings *settings);

#endif
