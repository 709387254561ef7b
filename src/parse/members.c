#include "parse/members.h"

#include "input/file_name.h"

#include <stdlib.h>

enum { LONGEST_CHAIN_OF_LINKS = 40, LISTED_MEMBERS = 50 };

void members_deinit(struct member_index *members)
{
    free(members->list);
    free(members->latest);
    intern_deinit(&members->names);
}

/* Points *name at the index's copy. *latest is valid until the next call. */
static msprint_error *look_up(struct member_index *members, const char **name, size_t **latest)
{
    size_t known = members->names.count;
    uint32_t number;
    if (!ARRAY_RESERVE(members->latest, members->latest_capacity, known + 1))
        return error_no_memory();
    members->latest[known] = NO_MEMBER;
    TRY(intern_add(&members->names, text_of(*name), &number));
    *name = members->names.strings[number].data;
    *latest = &members->latest[number];
    return NULL;
}

/* If the user names both an archive and its source, every file in it is taken for that source. */
static enum guess guess_content(const struct member_index *members, const struct input_entry *entry)
{
    const struct source *asked = members->options->source;
    enum guess guess = recognize_guess(entry->stream, asked);
    return guess == GUESS_NO && asked && !members->was_found && !entry->link ? GUESS_YES : guess;
}

msprint_error *members_add(struct member_index *members, const struct input_entry *entry,
                           size_t *replaced)
{
    if (!ARRAY_RESERVE(members->list, members->capacity, members->count + 1))
        return error_no_memory();
    struct member member = {.name = entry->name,
                            .link = entry->link,
                            .target = members->count,
                            .reread_as = NO_MEMBER,
                            .guess = guess_content(members, entry)};
    size_t *latest;
    if (member.link) {
        /* A hard link means the file that has the name now, even if that is replaced later. */
        TRY(look_up(members, &member.link, &latest));
        bool is_bound_now = entry->is_hard_link && *latest != NO_MEMBER;
        member.target = is_bound_now ? members->list[*latest].target : NO_MEMBER;
    }
    TRY(look_up(members, &member.name, &latest));
    *replaced = *latest;
    if (*replaced != NO_MEMBER)
        members->list[*replaced].is_replaced = true;
    *latest = members->count;
    members->list[members->count++] = member;
    return NULL;
}

msprint_error *members_resolve_links(struct member_index *members)
{
    for (size_t i = 0; i < members->count; i++) {
        struct member *member = &members->list[i];
        const char *link = member->link;
        for (int hop = 0; hop < LONGEST_CHAIN_OF_LINKS && member->target == NO_MEMBER; hop++) {
            size_t *next;
            TRY(look_up(members, &link, &next));
            if (*next == NO_MEMBER)
                break;
            member->target = members->list[*next].target;
            link = members->list[*next].link;
        }
    }
    return NULL;
}

/* The MEMBER of FILE:MEMBER. */
static const char *path_inside(const struct member_index *members, const char *name)
{
    return name + strlen(members->name) + 1;
}

static enum guess guess_of_target(const struct member_index *members, const struct member *member)
{
    return member->target == NO_MEMBER ? GUESS_NO : members->list[member->target].guess;
}

static bool is_named_as_profile(const struct member_index *members, const char *path)
{
    const struct source *asked = members->options->source;
    return file_name_is_profile(path) ||
           (asked && text_ends(file_name_stem(path), text_of(asked->name)));
}

static enum match match_path(struct text path, struct text wanted)
{
    text_take(&wanted, TEXT("./"));
    if (!text_ends(path, wanted))
        return MATCH_NONE;
    if (path.length == wanted.length)
        return MATCH_EXACT;
    return strchr("/:", path.data[path.length - wanted.length - 1]) ? MATCH_LIKELY : MATCH_NONE;
}

enum match members_match(const struct member_index *members, size_t index)
{
    const struct member *member = &members->list[index];
    const char *path = path_inside(members, member->name);
    if (member->is_replaced)
        return MATCH_NONE;
    if (members->options->member)
        return match_path(text_of(path), text_of(members->options->member));
    if (guess_of_target(members, member) != GUESS_NO)
        return MATCH_LIKELY;
    return is_named_as_profile(members, path) ? MATCH_FILE_NAME : MATCH_NONE;
}

bool members_want_plain_file(const struct member_index *members, const struct input_entry *entry)
{
    return !members->was_found || is_named_as_profile(members, entry->name) ||
           recognize_guess(entry->stream, members->options->source) != GUESS_NO;
}

msprint_error *members_choose(const struct member_index *members, size_t *chosen)
{
    enum match best = MATCH_NONE;
    size_t count = 0;
    for (size_t i = 0; i < members->count; i++) {
        enum match match = members_match(members, i);
        if (match > best) {
            best = match;
            *chosen = i;
            count = 1;
        } else if (match == best && match >= MATCH_LIKELY) {
            /* A file and its links are one choice. */
            count += members->list[i].target != members->list[*chosen].target;
        }
    }
    if (count == 1)
        return NULL;
    if (!count)
        return members_append_choices(members, members_no_match_error(members),
                                      "; its profiles are: ");
    return members_append_choices(
        members, error_create(ERROR_REFUSED, "%zu profiles in the archive fit", count),
        "; choose one with --member=NAME from: ");
}

struct second_pass {
    struct member_index *members;
    entry_visitor *visit;
    void *context;
    size_t next;
};

static msprint_error *visit_if_wanted(void *context, const struct input_entry *entry)
{
    struct second_pass *pass = context;
    struct member *list = pass->members->list;
    if (pass->next == pass->members->count || strcmp(entry->name, list[pass->next].name) != 0)
        return stream_check(entry->stream);
    struct member *member = &list[pass->next++];
    if (member->reread_as == NO_MEMBER)
        return NULL;
    struct input_entry renamed = {.stream = entry->stream, .name = list[member->reread_as].name};
    member->reread_as = NO_MEMBER;
    return pass->visit(pass->context, &renamed);
}

msprint_error *members_reread(struct member_index *members, entry_visitor *visit, void *context)
{
    struct second_pass pass = {members, visit, context, 0};
    struct origin copy;
    origin_clone(&copy, members->origin, 0);
    copy.progress = NULL;
    msprint_error *error = unwrap_visit(&copy, members->name, visit_if_wanted, &pass);
    origin_close(&copy);
    if (!error && pass.next < members->count)
        return error_create(ERROR_REFUSED, "the archive changed while it was being read");
    return error;
}

msprint_error *members_append_choices(const struct member_index *members, msprint_error *error,
                                      const char *introduction)
{
    for (size_t i = 0, listed = 0; i < members->count; i++) {
        const struct member *member = &members->list[i];
        bool is_profile = guess_of_target(members, member) == GUESS_YES;
        bool is_named = members->options->member && members_match(members, i) != MATCH_NONE;
        if (member->is_replaced || (!is_profile && !is_named))
            continue;
        if (listed == LISTED_MEMBERS)
            return error_append(error, ", ... ('msprint summary' lists them all)");
        error = error_append(error, "%s%s", listed++ ? ", " : introduction,
                             path_inside(members, member->name));
    }
    return error;
}

msprint_error *members_no_match_error(const struct member_index *members)
{
    const char *wanted = members->options->member;
    if (wanted)
        return error_create(ERROR_REFUSED, "the archive has no member named '%s'", wanted);
    return error_create(ERROR_REFUSED,
                        "the archive holds no massif.out or DHAT file; to read a report "
                        "in it, name that with --member");
}

msprint_error *members_link_error(const struct member_index *members, size_t index)
{
    const struct member *link = &members->list[index];
    msprint_error *error =
        link->target == NO_MEMBER
            ? error_create(ERROR_REFUSED, "this is a link to '%s', which is no file in the archive",
                           path_inside(members, link->link))
            : error_create(ERROR_REFUSED,
                           "its bytes have gone by, as '%s'; name that with --member, or unpack "
                           "the archive first",
                           path_inside(members, members->list[link->target].name));
    return error_in_file(error, link->name);
}
