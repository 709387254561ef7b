/*
 * The members of an archive, as one pass meets them. Only at its end is it known which of them a
 * later one of the same name replaced, and whose bytes each link stands for.
 */
#ifndef PARSE_MEMBERS_ROSTER_H
#define PARSE_MEMBERS_ROSTER_H

#include "base/intern.h"
#include "input/unwrap.h"
#include "parse/recognize.h"

#define NO_MEMBER SIZE_MAX

struct member {
    const char *name; /* FILE:MEMBER */
    const char *link; /* the name that it links to, or NULL */
    size_t holder;    /* the member that has its bytes: itself unless a link; or NO_MEMBER */
    bool is_replaced;
    /* For the caller; zero at first. */
    enum guess guess;
    bool was_read;
};

/* Start from {0}. */
struct roster {
    struct member *members; /* one for each entry, in order */
    size_t count;
    size_t capacity;
    struct intern names;
    size_t *latest; /* the last member of each name, or NO_MEMBER */
    size_t latest_capacity;
};

/* The new member is the last. *replaced is the earlier one of its name, or NO_MEMBER. */
msprint_error *roster_add(struct roster *roster, const struct input_entry *entry, size_t *replaced);
/* After the last member, since a symbolic link may point ahead. */
msprint_error *roster_resolve_links(struct roster *roster);
void roster_deinit(struct roster *roster);

/* A read_as for roster_revisit that asks for no member, or NULL. Release it with free. */
size_t *roster_ask_for_none(const struct roster *roster);
/*
 * Goes through the archive again, for an origin that can seek. For each i where read_as[i] is not
 * NO_MEMBER, visits the bytes of member i under the name of member read_as[i].
 */
msprint_error *roster_revisit(const struct roster *roster, const struct origin *origin,
                              const char *name, const size_t *read_as, entry_visitor *visit,
                              void *context);

#endif
