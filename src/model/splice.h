/* Builds a profile out of the snapshots of others, which are numbered anew as they are added. */
#ifndef MODEL_SPLICE_H
#define MODEL_SPLICE_H

#include "model/store.h"

/* Deinit it even after a failure. */
struct splice {
    struct collector collector; /* the header and provenance of its profile may be changed */
    const msprint_profile *source;
};

/* Starts with the header and provenance of another profile, and none of its snapshots. */
msprint_error *splice_init(struct splice *splice, struct collector_plan plan, const char *name,
                           const msprint_profile *like);
void splice_deinit(struct splice *splice);

/* The profile that the next snapshots are of. It needs the nodes of all its trees, and may be
 * that of another splice that is not finished. */
void splice_from(struct splice *splice, const msprint_profile *source);
/* Adds the snapshot at this index of the source's table. */
msprint_error *splice_add(struct splice *splice, size_t index);
/* Adds a snapshot that is of no profile, and gives its root this label. */
msprint_error *splice_add_tree(struct splice *splice, const struct tree *tree,
                               const struct frames *frames, struct text root_label);
msprint_error *splice_add_all(struct splice *splice, const msprint_profile *source);
/* The caller destroys the profile. */
msprint_error *splice_finish(struct splice *splice, msprint_profile **profile);

/* What shows that two profiles are not of one run, such as "commands"; NULL if nothing does. */
const char *splice_mismatch(const msprint_profile *a, const msprint_profile *b);

#endif
