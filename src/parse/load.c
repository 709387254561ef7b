/*
 * An archive may come through a pipe, so we cannot list its members first and then choose. Instead,
 * each member that matches better than all before it is parsed as it comes, and replaces the last
 * one parsed. At the end the member index says whether that was the right one.
 */
#include "parse/load.h"

#include "parse/members.h"

struct search {
    struct member_index members;
    /* The best match so far, and the result of parsing it: a collector or a failure. */
    size_t best;
    struct collector *collector;
    msprint_error *failure;
    /* The first member that fails too early to tell whether it is a profile. */
    size_t unreadable;
    msprint_error *unreadable_error;
};

static msprint_error *parse_as_best(void *context, const struct input_entry *entry)
{
    struct search *search = context;
    collector_deinit(search->collector);
    error_destroy(search->failure);
    search->failure = read_entry(entry, search->members.options, search->collector);
    return NULL;
}

/* The archive around the profile is damaged, so there may have been other profiles in it. */
static msprint_error *note_archive_damage(struct search *search, const struct input_entry *entry)
{
    const msprint_profile *profile = search->collector->profile;
    if (search->failure || (profile && profile->provenance.caveats & CAVEAT_SALVAGED))
        return NULL;
    msprint_error *error = error_in_file(stream_check(entry->stream), entry->name);
    if (!profile && search->unreadable_error)
        return error_first(error_copy(search->unreadable_error), error);
    return profile ? read_salvage(error, search->members.options, search->collector) : error;
}

static msprint_error *consider_entry(void *context, const struct input_entry *entry)
{
    struct search *search = context;
    struct member_index *members = &search->members;
    size_t index = members->count;
    if (!entry->member && index)
        return note_archive_damage(search, entry);
    if (entry->member) {
        size_t replaced;
        TRY(members_add(members, entry, &replaced));
        if (members->list[index].guess == GUESS_UNREADABLE && !search->unreadable_error &&
            !members->options->member) {
            search->unreadable = index;
            search->unreadable_error = error_in_file(stream_check(entry->stream), entry->name);
        }
        enum match to_beat =
            search->best == NO_MEMBER ? MATCH_NONE : members_match(members, search->best);
        if (entry->link || members_match(members, index) <= to_beat)
            return NULL;
    }
    search->best = index;
    return parse_as_best(search, entry);
}

/* Makes sure that the member which was parsed is the one that the whole index chooses. */
static msprint_error *confirm_choice(struct search *search)
{
    struct member_index *members = &search->members;
    TRY(members_resolve_links(members));
    if (search->unreadable_error && !members->list[search->unreadable].is_replaced)
        return members_append_choices(members, error_copy(search->unreadable_error),
                                      "; to read another member, name it with --member: ");
    size_t chosen = 0;
    TRY(members_choose(members, &chosen));
    size_t target = members->list[chosen].target;
    if (target != NO_MEMBER && target == search->best)
        return NULL;
    if (target == NO_MEMBER || !members->origin->can_seek)
        return members_link_error(members, chosen);
    members->list[target].reread_as = chosen;
    return members_reread(members, parse_as_best, search);
}

static msprint_error *find_profile(struct search *search)
{
    const struct member_index *members = &search->members;
    TRY(unwrap_visit(members->origin, members->name, consider_entry, search));
    /* An empty archive has no entry at all. */
    bool is_archive = members->count || search->best == NO_MEMBER;
    if (is_archive)
        TRY(confirm_choice(search));
    if (search->failure)
        return error_copy(search->failure);
    if (members->options->member && !is_archive)
        return warnings_add(&search->collector->profile->warnings,
                            profile_name(search->collector->profile),
                            "this is not an archive, so --member does not apply to it");
    return NULL;
}

msprint_error *load_origin(struct origin *origin, const char *name,
                           const struct read_options *options, struct collector *collector)
{
    *collector = (struct collector){0};
    struct search search = {.members = {.origin = origin, .name = name, .options = options},
                            .collector = collector,
                            .best = NO_MEMBER};
    msprint_error *error = find_profile(&search);
    if (options->has_members)
        *options->has_members = search.members.count > 0;
    if (error)
        collector_deinit(collector);
    error_destroy(search.failure);
    error_destroy(search.unreadable_error);
    members_deinit(&search.members);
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
