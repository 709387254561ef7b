/* Makes trees smaller, as Massif's own --threshold would have. */
#ifndef ANALYZE_PRUNE_H
#define ANALYZE_PRUNE_H

#include "model/profile.h"

/*
 * In every tree, puts one lump in the place of the siblings that each have less than this
 * percentage of their snapshot's total. After a failure the profile is fit only to be destroyed.
 */
msprint_error *prune_profile(msprint_profile *profile, double threshold);

#endif
