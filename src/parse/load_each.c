/* Every profile in a file. As in load.c, an archive is read again only for its links. */
#include "parse/load.h"

#include "parse/members/fit.h"

#include <stdlib.h>

enum { LIMIT_LINKS = 100 };

struct walk {
    struct loading loading;
    const struct load_listener *listener;
    bool found_any;
};

static msprint_error *tell_failure(struct walk *walk, msprint_error *failure)
{
    walk->found_any = true;
    return walk->listener->receive(walk->listener->context, NULL,
                                   error_in_file(failure, walk->loading.name));
}

static msprint_error *read_for_listener(void *context, const struct input_entry *entry)
{
    struct walk *walk = context;
    /* A failure with no bytes before it is the wrapper's, and needs no word on snapshots. */
    if (!stream_peek(entry->stream, 1).length && entry->stream->error)
        return tell_failure(walk, error_in_file(stream_check(entry->stream), entry->name));
    struct collector collector;
    msprint_error *failure = read_entry(entry, walk->loading.options, &collector);
    if (failure)
        return tell_failure(walk, failure);
    walk->found_any = true;
    msprint_error *error = walk->listener->receive(walk->listener->context, &collector, NULL);
    collector_deinit(&collector);
    return error;
}

static msprint_error *read_if_it_fits(void *context, const struct input_entry *entry)
{
    struct walk *walk = context;
    struct loading *loading = &walk->loading;
    if (!entry->member) {
        bool fits = !loading->was_found || is_named_as_profile(loading, entry->name) ||
                    recognize_guess(entry->stream, loading->options->source) != GUESS_NO;
        return fits ? read_for_listener(walk, entry) : NULL;
    }
    size_t index = loading->roster.count;
    size_t replaced;
    TRY(member_enroll(loading, entry, &replaced));
    struct member *members = loading->roster.members;
    if (replaced != NO_MEMBER && members[replaced].was_read && walk->listener->retract)
        walk->listener->retract(walk->listener->context, entry->name);
    members[index].was_read = !entry->link && member_fit(loading, index) != FIT_NONE;
    return members[index].was_read ? read_for_listener(walk, entry) : NULL;
}

static bool is_unread(const struct loading *loading, size_t index)
{
    return !loading->roster.members[index].was_read && member_fit(loading, index) != FIT_NONE;
}

/* One pass serves one link to each file. */
static msprint_error *read_some_links(struct walk *walk, bool *found_some)
{
    const struct loading *loading = &walk->loading;
    size_t *read_as = roster_ask_for_none(&loading->roster);
    if (!read_as)
        return error_no_memory();
    *found_some = false;
    for (size_t i = 0; i < loading->roster.count; i++) {
        struct member *link = &loading->roster.members[i];
        if (is_unread(loading, i) && link->holder != NO_MEMBER &&
            read_as[link->holder] == NO_MEMBER) {
            read_as[link->holder] = i;
            link->was_read = *found_some = true;
        }
    }
    msprint_error *failure = *found_some
                                 ? roster_revisit(&loading->roster, loading->origin, loading->name,
                                                  read_as, read_for_listener, walk)
                                 : NULL;
    free(read_as);
    *found_some = *found_some && !failure;
    return failure ? tell_failure(walk, failure) : NULL;
}

static msprint_error *read_all(struct walk *walk)
{
    struct loading *loading = &walk->loading;
    TRY(unwrap_visit(loading->origin, loading->name, read_if_it_fits, walk));
    TRY(roster_resolve_links(&loading->roster));
    bool goes_on = loading->roster.count && loading->origin->can_seek;
    for (int pass = 0; goes_on && pass < LIMIT_LINKS; pass++)
        TRY(read_some_links(walk, &goes_on));
    for (size_t i = 0; goes_on && i < loading->roster.count; i++)
        if (is_unread(loading, i) && loading->roster.members[i].holder != NO_MEMBER)
            return tell_failure(walk, error_create(ERROR_REFUSED,
                                                   "the archive has more links to one profile than "
                                                   "the limit of 100; unpack it first"));
    /* In a pipe, a link hides nothing if its bytes were read under their own name. */
    const struct member *members = loading->roster.members;
    for (size_t i = 0; i < loading->roster.count; i++) {
        size_t holder = members[i].holder;
        if (is_unread(loading, i) &&
            (holder == NO_MEMBER || !members[holder].was_read || members[holder].is_replaced))
            TRY(tell_failure(walk, member_out_of_reach(loading, &members[i])));
    }
    if (walk->found_any || loading->was_found)
        return NULL;
    return tell_failure(walk, no_member_fits(loading->options));
}

msprint_error *load_each(const char *path, const struct read_options *options,
                         const struct load_listener *listener)
{
    struct origin origin;
    struct walk walk = {{&origin, path, options, .was_found = listener->may_skip}, listener, false};
    msprint_error *failure = origin_open(&origin, path, options->progress);
    if (failure)
        return tell_failure(&walk, failure);
    msprint_error *error = read_all(&walk);
    roster_deinit(&walk.loading.roster);
    origin_close(&origin);
    return error;
}
