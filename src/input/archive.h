/* The members of a tar or zip archive, in one pass. Compression around it is a decoder's job. */
#ifndef INPUT_ARCHIVE_H
#define INPUT_ARCHIVE_H

#include "input/stream.h"

bool archive_recognizes(struct text head);

/* The member and its path are valid during the call. An error ends the visit. */
typedef msprint_error *archive_visitor(void *context, struct stream *member, const char *path);

/* Visits each regular file, then reads the source to its end. */
msprint_error *archive_visit(struct stream *source, archive_visitor *visit, void *context);

#endif
