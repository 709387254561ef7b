/* Whether two profiles are of one program, which may have been renamed in between. */
#ifndef CHECK_IDENTITY_H
#define CHECK_IDENTITY_H

#include "check/runs.h"

/* Whether their programs have different base names. Only then need they be compared. */
bool identity_names_differ(const struct run *baseline, const struct run *run);
/*
 * An error unless the two peaks share over half of each one's own functions. If main's file has
 * another name, the same must hold within that file. The profiles need the trees of their peaks.
 */
msprint_error *identity_validate(const msprint_profile *baseline, const msprint_profile *profile);

#endif
