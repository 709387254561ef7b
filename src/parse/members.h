/*
 * The index of an archive's members, and the only place that decides which of them are profiles.
 *
 * An archive is read in one pass, and each member is added here as it comes. Two things are known
 * only at the end: which members were replaced by a later one of the same name, and which file each
 * link leads to. If a wanted member turns out to be a link, the archive is read again.
 */
#ifndef PARSE_MEMBERS_H
#define PARSE_MEMBERS_H

#include "base/intern.h"
#include "parse/read.h"

#define NO_MEMBER SIZE_MAX

struct member {
    const char *name; /* FILE:MEMBER */
    const char *link; /* the name that it links to, or NULL */
    size_t target;    /* the member that holds its bytes: itself unless a link; or NO_MEMBER */
    size_t reread_as; /* see members_reread; NO_MEMBER at first */
    enum guess guess;
    bool is_replaced;
    bool was_read; /* for the caller to set */
};

/* Set the first four, which are borrowed, and the rest to zero. */
struct member_index {
    struct origin *origin;
    const char *name;
    const struct read_options *options;
    bool was_found; /* in a directory, so the file need not hold a profile */

    struct member *list; /* in the archive's order */
    size_t count;
    size_t capacity;
    struct intern names;
    size_t *latest; /* for each name, its last member or NO_MEMBER */
    size_t latest_capacity;
};

void members_deinit(struct member_index *members);
/* Appends a member. *replaced is the earlier member of the same name, or NO_MEMBER. */
msprint_error *members_add(struct member_index *members, const struct input_entry *entry,
                           size_t *replaced);
/* Call this after the last member, since a symbolic link may point ahead. */
msprint_error *members_resolve_links(struct member_index *members);

/* How well a member matches what the user asked for, from worst to best. */
enum match {
    MATCH_NONE,
    MATCH_FILE_NAME, /* it is named like a profile, but does not look like one */
    MATCH_LIKELY,    /* it looks like a profile; with --member, its path ends in that name */
    MATCH_EXACT,     /* --member gives its whole path */
};

enum match members_match(const struct member_index *members, size_t index);
/* Whether to read an entry that is in no archive. */
bool members_want_plain_file(const struct member_index *members, const struct input_entry *entry);
/* Finds the one best match. If there is none, or a tie, the error lists the choices. */
msprint_error *members_choose(const struct member_index *members, size_t *chosen);

/*
 * Reads the archive again; the origin must be able to seek. Visits each member whose reread_as is
 * set, under the name of that other member, and clears it.
 */
msprint_error *members_reread(struct member_index *members, entry_visitor *visit, void *context);

/* Appends the names that --member could take to the error, after the introduction. */
msprint_error *members_append_choices(const struct member_index *members, msprint_error *error,
                                      const char *introduction);
msprint_error *members_no_match_error(const struct member_index *members);
/* For a link that leads nowhere, or to bytes that cannot be read again. */
msprint_error *members_link_error(const struct member_index *members, size_t index);

#endif
