/*
 * Removes compression and opens archives, known by their content, down to the plain files inside.
 */
#ifndef INPUT_UNWRAP_H
#define INPUT_UNWRAP_H

#include "input/origin.h"

/* One plain file, or a link in an archive. Valid only during the visit. */
struct input_entry {
    struct stream *stream;      /* a part that cannot be unwrapped is a stream that fails */
    const char *name;           /* FILE, or FILE:MEMBER */
    const char *member;         /* the end of name; NULL outside an archive */
    const struct origin *plain; /* set if the stream is the origin itself */
    const char *link;           /* for a link, whose stream is empty, the name that it leads to */
    bool is_hard_link;
};

/* An error ends the whole visit. */
typedef msprint_error *entry_visitor(void *context, const struct input_entry *entry);

/* Damage to an archive itself comes as one more entry, which fails. */
msprint_error *unwrap_visit(struct origin *origin, const char *name, entry_visitor *visit,
                            void *context);

#endif
