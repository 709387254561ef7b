#include "parse/members/fit.h"

#include "input/file_name.h"

const char *member_path(const struct loading *loading, const char *member_name)
{
    return member_name + strlen(loading->name) + 1;
}

static enum fit fit_of_path(const char *member, const char *wanted_name)
{
    struct text path = text_of(member);
    struct text wanted = text_of(wanted_name);
    text_take(&wanted, TEXT("./"));
    if (!text_ends(path, wanted))
        return FIT_NONE;
    if (path.length == wanted.length)
        return FIT_EXACT;
    return strchr("/:", path.data[path.length - wanted.length - 1]) ? FIT_SOME : FIT_NONE;
}

bool is_named_as_profile(const struct loading *loading, const char *path)
{
    const struct source *asked = loading->options->source;
    return file_name_is_profile(path) ||
           (asked && asked->name && text_ends(file_name_stem(path), text_of(asked->name)));
}

enum fit member_fit(const struct loading *loading, size_t index)
{
    const struct member *members = loading->roster.members;
    const char *path = member_path(loading, members[index].name);
    size_t holder = members[index].holder;
    if (members[index].is_replaced)
        return FIT_NONE;
    if (loading->options->member)
        return fit_of_path(path, loading->options->member);
    if (holder != NO_MEMBER && members[holder].guess != GUESS_NO)
        return FIT_SOME;
    return is_named_as_profile(loading, path) ? FIT_FILE_NAME : FIT_NONE;
}

msprint_error *member_enroll(struct loading *loading, const struct input_entry *entry,
                             size_t *replaced)
{
    const struct source *asked = loading->options->source;
    TRY(roster_add(&loading->roster, entry, replaced));
    enum guess guess = recognize_guess(entry->stream, asked);
    bool takes_all = asked && !loading->was_found && !entry->link;
    loading->roster.members[loading->roster.count - 1].guess =
        guess == GUESS_NO && takes_all ? GUESS_YES : guess;
    return NULL;
}

msprint_error *no_member_fits(const struct read_options *options)
{
    if (options->member)
        return error_create(ERROR_REFUSED, "the archive has no member named '%s'", options->member);
    return error_create(ERROR_REFUSED,
                        "the archive holds no massif.out or DHAT file; to read a report "
                        "in it, name that with --member");
}

msprint_error *member_out_of_reach(const struct loading *loading, const struct member *member)
{
    msprint_error *error =
        member->holder == NO_MEMBER
            ? error_create(ERROR_REFUSED, "this is a link to '%s', which is no file in the archive",
                           member_path(loading, member->link))
            : error_create(ERROR_REFUSED,
                           "its bytes have gone by, as '%s'; name that with --member, or unpack "
                           "the archive first",
                           member_path(loading, loading->roster.members[member->holder].name));
    return error_in_file(error, member->name);
}
