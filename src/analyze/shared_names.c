/*
 * Valgrind calls an inlined Index::add only "add", so one function has two names as soon as two
 * builds inline differently. Frames are grouped by their file and the last part of their name. In a
 * group, a bare frame takes the name of a whole one on its line. Lines move, so if both builds have
 * equally many in the group, they go by their order and not by their numbers.
 */
#include "analyze/shared_names.h"

#include "base/number.h"

#include <stdlib.h>

enum { MOST_PLACES = 64 }; /* a group with more is left as it is, to bound the time */

struct place {
    struct text file;
    struct text last_name;
    const struct frame *frame;
    bool is_own;
    bool is_whole;
};

/* The distinct places of one group. */
struct group {
    const struct place *places[MOST_PLACES];
    size_t count;
};

static void add_places(const struct frames *frames, bool is_own, struct place *places,
                       size_t *count)
{
    for (const struct frame *frame = frames->list; frame < frames->list + frames->count; frame++) {
        bool is_whole = frame->has_scope;
        /* C has no scopes, and a function with parameters was not inlined. */
        if (!frame->line || text_ends(frame->file, TEXT(".c")) ||
            (!is_whole && text_ends(frame->function, TEXT(")")) && !frame->is_closure))
            continue;
        struct text last = text_from(frame->name, text_find_last(frame->name, ':') + 1);
        /* Each compiler numbers closures in its own way. */
        last = text_starts(last, TEXT("{")) ? TEXT("{") : last;
        places[(*count)++] =
            (struct place){path_base_name(frame->file), last, frame, is_own, is_whole};
    }
}

static int compare_groups(const struct place *a, const struct place *b)
{
    int order = text_compare(a->last_name, b->last_name);
    return order ? order : text_compare(a->file, b->file);
}

static int compare_within_group(const struct place *a, const struct place *b)
{
    int order = a->is_own != b->is_own ? b->is_own - a->is_own
                                       : number_compare(a->frame->line, b->frame->line);
    return order ? order : text_compare(a->frame->name, b->frame->name);
}

static int compare_places(const void *left, const void *right)
{
    const struct place *a = left;
    const struct place *b = right;
    int order = compare_groups(a, b);
    order = order ? order : compare_within_group(a, b);
    return order ? order : text_compare(a->frame->function, b->frame->function);
}

/* Base names clash, so two paths that both have folders must agree on the last of them. */
static bool may_share_file(const struct place *a, const struct place *b)
{
    struct text folders[] = {a->frame->file, b->frame->file};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        folders[i].length -= (size_t)number_min(folders[i].length, a->file.length + 1);
        folders[i] = path_base_name(folders[i]);
    }
    return a->is_own != b->is_own || !folders[0].length || !folders[1].length ||
           text_equals(folders[0], folders[1]);
}

/* The one whole name that a side has for a place on this line, or NULL. */
static const struct place *whole_on_line(const struct group *group, bool is_own,
                                         const struct place *place, uint64_t line)
{
    const struct place *found = NULL;
    for (size_t i = 0; i < group->count; i++) {
        const struct place *each = group->places[i];
        if (each->is_own != is_own || !each->is_whole || each->frame->line != line ||
            !may_share_file(each, place))
            continue;
        if (found)
            return NULL;
        found = each;
    }
    return found;
}

/* Whether the place's other side has its name, or else its line. */
static bool other_side_has(const struct group *group, const struct place *place, bool by_name)
{
    for (size_t i = 0; i < group->count; i++) {
        const struct frame *frame = group->places[i]->frame;
        if (group->places[i]->is_own != place->is_own &&
            (by_name ? text_equals(frame->name, place->frame->name)
                     : frame->line == place->frame->line))
            return true;
    }
    return false;
}

/* The line of the other build that stands for that of an own place. */
static uint64_t line_in_other(const struct group *group, const struct place *place)
{
    uint64_t lines[2][MOST_PLACES];
    size_t counts[2] = {0};
    size_t rank = 0;
    for (size_t i = 0; i < group->count; i++) {
        const struct place *each = group->places[i];
        size_t *count = &counts[each->is_own];
        if (*count && lines[each->is_own][*count - 1] == each->frame->line)
            continue;
        rank = each->is_own && each->frame->line == place->frame->line ? *count : rank;
        lines[each->is_own][(*count)++] = each->frame->line;
    }
    return counts[0] && counts[0] == counts[1] ? lines[0][rank] : place->frame->line;
}

/* The name of all that the other build has of the group, if it is whole and on no line of ours. */
static const struct place *only_name(const struct group *group)
{
    const struct place *found = NULL;
    for (size_t i = 0; i < group->count; i++) {
        const struct place *each = group->places[i];
        if (each->is_own)
            continue;
        if (!each->is_whole || other_side_has(group, each, false) ||
            (found && !text_equals(found->frame->name, each->frame->name)))
            return NULL;
        found = each;
    }
    return found;
}

static const struct place *find_model(const struct group *group, const struct place *place,
                                      bool yields)
{
    uint64_t line = line_in_other(group, place);
    const struct place *others = whole_on_line(group, false, place, line);
    const struct place *own =
        place->is_whole ? place : whole_on_line(group, true, place, place->frame->line);
    if (!own)
        return others ? others : only_name(group);
    bool is_renamed = others && line == place->frame->line && !other_side_has(group, own, true) &&
                      !other_side_has(group, others, true);
    return yields && is_renamed ? others : own;
}

static void take_name(struct frame *frame, const struct frame *model)
{
    struct frame named = *model;
    named.label = frame->label;
    named.address = frame->address;
    named.has_address = frame->has_address;
    named.file = frame->file;
    named.file_number = frame->file_number;
    named.line = frame->line;
    *frame = named;
}

static void complete_group(const struct place *places, size_t count, bool yields,
                           const struct frames *own, struct frame *copy)
{
    struct group group = {0};
    for (size_t i = 0; i < count; i++) {
        if (i && compare_within_group(&places[i - 1], &places[i]) == 0)
            continue;
        if (group.count == MOST_PLACES)
            return;
        group.places[group.count++] = &places[i];
    }
    const struct place *model = NULL;
    for (const struct place *place = places; place < places + count && place->is_own; place++) {
        if (place == places || compare_within_group(place - 1, place) != 0)
            model = find_model(&group, place, yields);
        if (model && !text_equals(model->frame->name, place->frame->name))
            take_name(&copy[place->frame - own->list], model->frame);
    }
}

msprint_error *shared_names_complete(const struct frames *own, const struct frames *other,
                                     bool yields, struct frame **copy)
{
    *copy = calloc(own->count + 1, sizeof **copy);
    struct place *places = *copy ? calloc(own->count + other->count + 1, sizeof *places) : NULL;
    if (!places)
        return error_no_memory();
    for (size_t i = 0; i < own->count; i++)
        (*copy)[i] = own->list[i];
    size_t count = 0;
    add_places(own, true, places, &count);
    if (other != own)
        add_places(other, false, places, &count);
    qsort(places, count, sizeof *places, compare_places);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && compare_groups(&places[first], &places[end]) == 0)
            end++;
        complete_group(places + first, end - first, yields, own, *copy);
    }
    free(places);
    return NULL;
}
