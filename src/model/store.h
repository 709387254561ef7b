/* The sink that keeps trees in the profile: all of them, or only those that an answer needs. */
#ifndef MODEL_STORE_H
#define MODEL_STORE_H

#include "model/collector.h"

/* Names one tree of a profile. */
struct tree_choice {
    enum {
        CHOICE_PEAK,      /* the largest total among the snapshots that have a tree */
        CHOICE_MOST_HEAP, /* likewise, the largest heap */
        CHOICE_LAST,
        CHOICE_NUMBER, /* the first with this number */
    } kind;
    uint64_t number;
};

/* Whether the choice takes this later snapshot over the best so far, which may be NULL. */
bool choice_prefers(struct tree_choice choice, const struct snapshot *later,
                    const struct snapshot *best);
/* NULL if no tree that the profile holds fits. */
const struct tree *choice_find(struct tree_choice choice, const msprint_profile *profile);

enum { STORE_MOST_CHOICES = 3 };

struct store_settings {
    struct tree_choice choices[STORE_MOST_CHOICES];
    size_t choice_count;
};

/* Keeps the chosen trees; with NULL, every tree. */
struct collector_plan store_plan(const struct store_settings *settings);

#endif
