/*
 * An archive is read in one pass, so each member is judged as it comes, and a roster is kept. At
 * the end that may show a wanted member to be a link, whose bytes went by under another name. Only
 * then is the archive read again.
 */
#include "parse/load.h"

#include "parse/members/fit.h"

#include <stdlib.h>

enum { LISTED_MEMBERS = 50 };

struct search {
    struct loading loading;
    struct collector *collector;
    msprint_error *failure;     /* in place of the collector */
    size_t held;                /* the member that one of those two is of */
    msprint_error *undecodable; /* of the first member that nothing can be known of */
    size_t undecodable_member;
};

static msprint_error *hold(void *context, const struct input_entry *entry)
{
    struct search *search = context;
    collector_deinit(search->collector);
    error_destroy(search->failure);
    search->failure = read_entry(entry, search->loading.options, search->collector);
    return NULL;
}

/* The archive around the profile is damaged, so there may have been other profiles in it. */
static msprint_error *note_archive_damage(struct search *search, const struct input_entry *entry)
{
    const msprint_profile *profile = search->collector->profile;
    if (search->failure || (profile && profile->provenance.caveats & CAVEAT_SALVAGED))
        return NULL;
    msprint_error *error = error_in_file(stream_check(entry->stream), entry->name);
    if (!profile && search->undecodable)
        return error_first(error_copy(search->undecodable), error);
    return profile ? read_salvage(error, search->loading.options, search->collector) : error;
}

static msprint_error *hold_if_best_fit(void *context, const struct input_entry *entry)
{
    struct search *search = context;
    struct loading *loading = &search->loading;
    size_t index = loading->roster.count;
    if (!entry->member && index)
        return note_archive_damage(search, entry);
    if (!entry->member) {
        search->held = 0;
        return hold(search, entry);
    }
    size_t replaced;
    TRY(member_enroll(loading, entry, &replaced));
    if (loading->roster.members[index].guess == GUESS_UNREADABLE && !search->undecodable &&
        !loading->options->member) {
        search->undecodable = error_in_file(stream_check(entry->stream), entry->name);
        search->undecodable_member = index;
    }
    enum fit to_beat = search->held == NO_MEMBER ? FIT_NONE : member_fit(loading, search->held);
    if (entry->link || member_fit(loading, index) <= to_beat)
        return NULL;
    search->held = index;
    return hold(search, entry);
}

/* Ends the error with the names that --member could take, after these words if there are any. */
static msprint_error *offer_profiles(msprint_error *error, const struct loading *loading,
                                     const char *words)
{
    const struct member *members = loading->roster.members;
    for (size_t i = 0, listed = 0; i < loading->roster.count; i++) {
        bool is_profile =
            members[i].holder != NO_MEMBER && members[members[i].holder].guess == GUESS_YES;
        bool is_named = loading->options->member && member_fit(loading, i) != FIT_NONE;
        if (members[i].is_replaced || (!is_profile && !is_named))
            continue;
        if (listed == LISTED_MEMBERS)
            return error_append(error, ", ... ('msprint summary' lists them all)");
        error = error_append(error, "%s%s", listed++ ? ", " : words,
                             member_path(loading, members[i].name));
    }
    return error;
}

/* A file and its links are one choice. */
static msprint_error *choose_member(const struct search *search, size_t *chosen)
{
    const struct loading *loading = &search->loading;
    const struct member *members = loading->roster.members;
    const char *how = "; choose one with --member=NAME from: ";
    if (search->undecodable && !members[search->undecodable_member].is_replaced)
        return offer_profiles(error_copy(search->undecodable), loading,
                              "; to read another member, name it with --member: ");
    enum fit best = FIT_NONE;
    size_t count = 0;
    for (size_t i = 0; i < loading->roster.count; i++) {
        enum fit fit = member_fit(loading, i);
        if (fit > best)
            best = fit, *chosen = i, count = 1;
        else if (fit == best && fit >= FIT_SOME && members[i].holder != members[*chosen].holder)
            count++;
    }
    if (!count)
        return offer_profiles(no_member_fits(loading->options), loading, "; its profiles are: ");
    if (count == 1)
        return NULL;
    return offer_profiles(error_create(ERROR_REFUSED, "%zu profiles in the archive fit", count),
                          loading, how);
}

static msprint_error *hold_chosen_member(struct search *search)
{
    struct loading *loading = &search->loading;
    size_t chosen = 0;
    TRY(roster_resolve_links(&loading->roster));
    TRY(choose_member(search, &chosen));
    const struct member *member = &loading->roster.members[chosen];
    if (member->holder == NO_MEMBER)
        return member_out_of_reach(loading, member);
    if (member->holder == search->held)
        return NULL;
    if (!loading->origin->can_seek)
        return member_out_of_reach(loading, member);
    size_t *read_as = roster_ask_for_none(&loading->roster);
    if (!read_as)
        return error_no_memory();
    read_as[member->holder] = chosen;
    msprint_error *error =
        roster_revisit(&loading->roster, loading->origin, loading->name, read_as, hold, search);
    free(read_as);
    return error;
}

static msprint_error *find_profile(struct search *search)
{
    const struct loading *loading = &search->loading;
    TRY(unwrap_visit(loading->origin, loading->name, hold_if_best_fit, search));
    bool is_archive = loading->roster.count || search->held == NO_MEMBER;
    if (is_archive)
        TRY(hold_chosen_member(search));
    if (search->failure)
        return error_copy(search->failure);
    if (loading->options->member && !is_archive)
        return warnings_add(&search->collector->profile->warnings,
                            profile_name(search->collector->profile),
                            "this is not an archive, so --member does not apply to it");
    return NULL;
}

msprint_error *load_origin(struct origin *origin, const char *name,
                           const struct read_options *options, struct collector *collector)
{
    *collector = (struct collector){0};
    struct search search = {.loading = {.origin = origin, .name = name, .options = options},
                            .collector = collector,
                            .held = NO_MEMBER};
    msprint_error *error = find_profile(&search);
    if (error)
        collector_deinit(collector);
    error_destroy(search.failure);
    error_destroy(search.undecodable);
    roster_deinit(&search.loading.roster);
    return error_in_file(error, name);
}

msprint_error *load_file(const char *path, const struct read_options *options,
                         struct collector *collector)
{
    struct origin origin;
    TRY(error_in_file(origin_open(&origin, path, options->progress), path));
    msprint_error *error = load_origin(&origin, path, options, collector);
    origin_close(&origin);
    return error;
}

msprint_error *load_profile(const char *path, const struct read_options *options,
                            msprint_profile **profile)
{
    struct collector collector;
    *profile = NULL;
    TRY(load_file(path, options, &collector));
    *profile = collector_take_profile(&collector);
    collector_deinit(&collector);
    return NULL;
}
