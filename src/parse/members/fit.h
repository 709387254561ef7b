/* Which members of an archive are wanted: what loading one profile and loading each share. */
#ifndef PARSE_MEMBERS_FIT_H
#define PARSE_MEMBERS_FIT_H

#include "parse/members/roster.h"
#include "parse/read.h"

struct loading {
    struct origin *origin;
    const char *name;
    const struct read_options *options;
    bool was_found; /* by a walk, so that the file itself need not be a profile */
    struct roster roster;
};

enum fit {
    FIT_NONE,
    FIT_FILE_NAME, /* only its name is a profile's */
    FIT_SOME,      /* by its content, or by the end of its path if a member was asked for */
    FIT_EXACT,
};

/* As roster_add, with a guess at its content. */
msprint_error *member_enroll(struct loading *loading, const struct input_entry *entry,
                             size_t *replaced);
enum fit member_fit(const struct loading *loading, size_t index);
/* The MEMBER of FILE:MEMBER. */
const char *member_path(const struct loading *loading, const char *member_name);
bool is_named_as_profile(const struct loading *loading, const char *path);

msprint_error *no_member_fits(const struct read_options *options);
/* For one that links to nothing, or whose bytes cannot be read again. */
msprint_error *member_out_of_reach(const struct loading *loading, const struct member *member);

#endif
