/* Builds a profile out of the snapshots of others, which are numbered anew as they are added. */
#ifndef MODEL_SPLICE_H
#define MODEL_SPLICE_H

#include "model/store.h"

/* Deinit it even after a failure. */
struct splice {
    struct collector collector; /* the header and provenance of its profile may be changed */
    const msprint_profile *source;
};

/* What changes in a snapshot as it is added. */
struct splice_edit {
    struct snapshot figures;
    struct text root_label;
    size_t most_depth; /* nodes below are left out */
};

/* Starts with the header and provenance of another profile, and none of its snapshots. */
msprint_error *splice_init(struct splice *splice, struct collector_plan plan, const char *name,
                           const msprint_profile *like);
void splice_deinit(struct splice *splice);

/* The profile that the next snapshots are of. It must have the nodes of all its trees. */
void splice_from(struct splice *splice, const msprint_profile *source);
/* Adds the snapshot at this index of the source's table. The edit may be NULL. */
msprint_error *splice_add(struct splice *splice, size_t index, const struct splice_edit *edit);
msprint_error *splice_add_all(struct splice *splice, const msprint_profile *source);
/* The caller destroys the profile. */
msprint_error *splice_finish(struct splice *splice, msprint_profile **profile);
msprint_error *splice_copy(const msprint_profile *source, msprint_profile **copy);

/* What shows that two profiles are not of one run, such as "commands"; NULL if nothing does. */
const char *splice_mismatch(const msprint_profile *a, const msprint_profile *b);

#endif
