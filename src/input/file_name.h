/* What a file's name promises. Content decides how a file is read; this only keeps a walk from
 * passing over a profile that is too damaged to be known by its content. */
#ifndef INPUT_FILE_NAME_H
#define INPUT_FILE_NAME_H

#include "base/text.h"

/* The last name of a path, less its compression's suffix and its numbers: a/maps.12.gz is "maps".
 */
struct text file_name_stem(const char *path);
/* True for massif.out.12.gz, massif.12.out and run.massif, but not for massif.out.12.txt. */
bool file_name_is_profile(const char *path);

#endif
