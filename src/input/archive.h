/* The members of a tar or zip archive, in one pass. Compression around it is a decoder's job. */
#ifndef INPUT_ARCHIVE_H
#define INPUT_ARCHIVE_H

#include "input/origin.h"

bool archive_recognizes(struct text head);

/* All of it is valid only during the visit. */
struct archive_member {
    const char *path;
    struct stream *stream;
    const char *link; /* what it links to, as the archive spells it; NULL for a regular file */
    bool is_hard_link;
};

/* An error ends the visit. */
typedef msprint_error *archive_visitor(void *context, const struct archive_member *member);

/*
 * Visits each regular file and link, then reads the source to its end. If the same bytes can be
 * sought in an origin, a zip is read there by its directory; otherwise that is NULL.
 */
msprint_error *archive_visit(struct stream *source, const struct origin *seekable,
                             archive_visitor *visit, void *context);

#endif
