/*
 * Joins profiles of one snapshot each, as vgdb writes them, into the profile of their run.
 *
 * They come in any order, and may be thousands. So each is added to one pile as it comes, where
 * its frames are shared, and the pile is copied in the order of time at the end.
 */
#ifndef MODEL_SERIES_H
#define MODEL_SERIES_H

#include "model/splice.h"

/* Start from {0}. */
struct series {
    msprint_profile *first;
    struct splice pile; /* from the second profile on */
    struct moment *moments;
    size_t count;
    size_t capacity;
    struct intern names;
    struct warnings warnings;
};

/* Takes over a profile that has all of its trees. Refuses one that is not of the same run. */
msprint_error *series_add(struct series *series, msprint_profile *profile);
/* There must be a profile; if only one, it is given as it is. The caller destroys the result. */
msprint_error *series_join(struct series *series, struct collector_plan plan, const char *name,
                           msprint_profile **joined);
void series_deinit(struct series *series);

#endif
