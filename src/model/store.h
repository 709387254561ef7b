/* The sink that keeps trees in the profile: all of them, or only those that an answer needs. */
#ifndef MODEL_STORE_H
#define MODEL_STORE_H

#include "model/choice.h"
#include "model/collector.h"

enum { STORE_MOST_CHOICES = 3, STORE_MOST_TREES = STORE_MOST_CHOICES + COUNT_KINDS };

struct store_settings {
    struct tree_choice choices[STORE_MOST_CHOICES];
    size_t choice_count;
};

/* Keeps the chosen trees, and an xtree file's tallies of their counts; with NULL, every tree. */
struct collector_plan store_plan(const struct store_settings *settings);

#endif
