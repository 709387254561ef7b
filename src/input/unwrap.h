/* Takes off compression and archives, known by their content, down to the plain files inside. */
#ifndef INPUT_UNWRAP_H
#define INPUT_UNWRAP_H

#include "input/origin.h"

/* All of it is valid only during the visit. */
struct leaf {
    struct stream *stream;      /* a part that cannot be unwrapped is a stream that fails */
    const char *name;           /* FILE, or FILE:MEMBER */
    const char *member;         /* the end of name; NULL outside an archive */
    const struct origin *plain; /* set if the stream is the origin itself */
    const char *link;           /* for a link, whose stream is empty, the name that it leads to */
    bool is_hard_link;
};

/* An error ends the whole visit. */
typedef msprint_error *leaf_visitor(void *context, const struct leaf *leaf);

/* Damage to an archive itself comes as one more leaf, which fails. */
msprint_error *unwrap_visit(struct origin *origin, const char *name, leaf_visitor *visit,
                            void *context);

#endif
