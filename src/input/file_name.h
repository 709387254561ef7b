/*
 * Whether a file is named like a profile. Content decides how a file is read; the name only keeps a
 * walk from skipping a profile that is too damaged to be recognized.
 */
#ifndef INPUT_FILE_NAME_H
#define INPUT_FILE_NAME_H

#include "base/text.h"

/* The base name without compression suffixes and trailing numbers: a/maps.12.gz gives "maps". */
struct text file_name_stem(const char *path);
/* True for massif.out.12.gz, massif.12.out and run.massif, but not for massif.out.12.txt. */
bool file_name_is_profile(const char *path);

#endif
