#include "parse/members/roster.h"

#include <stdlib.h>

enum { LONGEST_CHAIN_OF_LINKS = 40 };

/* Points *name at the roster's copy. *latest is valid until the next call. */
static msprint_error *look_up(struct roster *roster, const char **name, size_t **latest)
{
    size_t known = roster->names.count;
    uint32_t number;
    if (!ARRAY_RESERVE(roster->latest, roster->latest_capacity, known + 1))
        return error_no_memory();
    roster->latest[known] = NO_MEMBER;
    TRY(intern_add(&roster->names, text_of(*name), &number));
    *name = roster->names.strings[number].data;
    *latest = &roster->latest[number];
    return NULL;
}

msprint_error *roster_add(struct roster *roster, const struct input_entry *entry, size_t *replaced)
{
    if (!ARRAY_RESERVE(roster->members, roster->capacity, roster->count + 1))
        return error_no_memory();
    struct member member = {.name = entry->name, .link = entry->link, .holder = roster->count};
    size_t *latest;
    if (member.link) {
        TRY(look_up(roster, &member.link, &latest));
        bool is_bound_now = entry->is_hard_link && *latest != NO_MEMBER;
        member.holder = is_bound_now ? roster->members[*latest].holder : NO_MEMBER;
    }
    TRY(look_up(roster, &member.name, &latest));
    *replaced = *latest;
    if (*replaced != NO_MEMBER)
        roster->members[*replaced].is_replaced = true;
    *latest = roster->count;
    roster->members[roster->count++] = member;
    return NULL;
}

msprint_error *roster_resolve_links(struct roster *roster)
{
    for (size_t i = 0; i < roster->count; i++) {
        struct member *member = &roster->members[i];
        const char *link = member->link;
        for (int hop = 0; hop < LONGEST_CHAIN_OF_LINKS && member->holder == NO_MEMBER; hop++) {
            size_t *target;
            TRY(look_up(roster, &link, &target));
            if (*target == NO_MEMBER)
                break;
            member->holder = roster->members[*target].holder;
            link = roster->members[*target].link;
        }
    }
    return NULL;
}

void roster_deinit(struct roster *roster)
{
    free(roster->members);
    free(roster->latest);
    intern_deinit(&roster->names);
}

size_t *roster_ask_for_none(const struct roster *roster)
{
    size_t *read_as = calloc(roster->count + 1, sizeof *read_as);
    for (size_t i = 0; read_as && i < roster->count; i++)
        read_as[i] = NO_MEMBER;
    return read_as;
}

struct revisit {
    const struct roster *roster;
    const size_t *read_as;
    entry_visitor *visit;
    void *context;
    size_t next;
};

static msprint_error *visit_if_wanted(void *context, const struct input_entry *entry)
{
    struct revisit *revisit = context;
    const struct member *members = revisit->roster->members;
    size_t index = revisit->next;
    if (index == revisit->roster->count || strcmp(entry->name, members[index].name) != 0)
        return stream_check(entry->stream);
    revisit->next++;
    if (revisit->read_as[index] == NO_MEMBER)
        return NULL;
    struct input_entry renamed = {.stream = entry->stream,
                                  .name = members[revisit->read_as[index]].name};
    return revisit->visit(revisit->context, &renamed);
}

msprint_error *roster_revisit(const struct roster *roster, const struct origin *origin,
                              const char *name, const size_t *read_as, entry_visitor *visit,
                              void *context)
{
    struct revisit revisit = {roster, read_as, visit, context, 0};
    struct origin copy;
    origin_clone(&copy, origin, 0);
    copy.progress = NULL;
    msprint_error *error = unwrap_visit(&copy, name, visit_if_wanted, &revisit);
    origin_close(&copy);
    if (!error && revisit.next < roster->count)
        return error_create(ERROR_REFUSED, "the archive changed while it was being read");
    return error;
}
