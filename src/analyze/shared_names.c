/*
 * Valgrind calls an inlined Index::add only "add", so one function has two names as soon as two
 * builds inline differently. Frames are grouped by their file and the last part of their name. In a
 * group, a bare frame takes the name of a whole one on its line. Lines move, so if both builds have
 * equally many in the group, they go by their order and not by their numbers. Among many runs,
 * each is a build, and names pass from neighbour to neighbour.
 */
#include "analyze/shared_names.h"

#include "base/number.h"

#include <stdlib.h>

enum { MOST_PLACES = 64 }; /* a group with more is left as it is, to bound the time */

struct place {
    struct text file;
    struct text last_name;
    const struct frame *frame;
    const struct frame *model; /* whose name it is to take, or NULL */
    bool is_own;
};

/* The distinct places of one group. */
struct group {
    const struct place *places[MOST_PLACES];
    size_t count;
};

struct places {
    struct place *list;
    size_t count;
    size_t capacity;
};

static msprint_error *add_place(struct places *places, const struct frame *frame, bool is_own)
{
    /* C has no scopes, and a function with parameters was not inlined. */
    if (!frame->line || text_ends(frame->file, TEXT(".c")) ||
        (!frame->has_scope && text_ends(frame->function, TEXT(")")) && !frame->is_closure))
        return NULL;
    struct text last = name_without_scopes(frame->name);
    /* Each compiler numbers closures in its own way. */
    last = text_starts(last, TEXT("{")) ? TEXT("{") : last;
    if (!ARRAY_RESERVE(places->list, places->capacity, places->count + 1))
        return error_no_memory();
    places->list[places->count++] =
        (struct place){path_base_name(frame->file), last, frame, .is_own = is_own};
    return NULL;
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
        if (each->is_own != is_own || !each->frame->has_scope || each->frame->line != line ||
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
    uint64_t lines[2][MOST_PLACES] = {0};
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
        if (!each->frame->has_scope || other_side_has(group, each, false) ||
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
        place->frame->has_scope ? place : whole_on_line(group, true, place, place->frame->line);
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

static void find_models(struct place *places, size_t count, bool yields)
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
    for (struct place *place = places; place < places + count && place->is_own; place++) {
        if (place == places || compare_within_group(place - 1, place) != 0)
            model = find_model(&group, place, yields);
        if (model && !text_equals(model->frame->name, place->frame->name))
            place->model = model->frame;
    }
}

/* The own places point into the frames. It empties the list of places. */
static void complete(struct places *places, bool yields, struct frame *frames)
{
    struct place *list = places->list;
    if (list)
        qsort(list, places->count, sizeof *list, compare_places);
    for (size_t first = 0, end = 0; list && first < places->count; first = end) {
        while (end < places->count && compare_groups(&list[first], &list[end]) == 0)
            end++;
        find_models(list + first, end - first, yields);
        for (const struct place *place = list + first; place < list + end; place++)
            if (place->model)
                take_name(&frames[place->frame - frames], place->model);
    }
    places->count = 0;
}

static msprint_error *complete_build(struct places *places, const struct frames *own,
                                     const struct frames *other, bool yields, struct frame *copy)
{
    for (size_t i = 0; i < own->count; i++)
        TRY(add_place(places, &copy[i], true));
    for (size_t i = 0; other != own && i < other->count; i++)
        TRY(add_place(places, &other->list[i], false));
    complete(places, yields, copy);
    return NULL;
}

struct runs {
    const msprint_profile *profile;
    struct frame *frames;
    struct places *places;
    size_t *visits; /* by frame: the last that added it */
    size_t visit;
};

static msprint_error *add_run(struct runs *runs, size_t run, bool is_own)
{
    const struct samples *samples = &runs->profile->trees[run].samples;
    const struct stack_link *links = runs->profile->stacks.links;
    runs->visit++;
    for (size_t i = 0; i < samples->length; i++)
        for (uint32_t at = samples->list[i].stack; at; at = links[at].callee) {
            if (runs->visits[links[at].frame] != runs->visit)
                TRY(add_place(runs->places, &runs->frames[links[at].frame], is_own));
            runs->visits[links[at].frame] = runs->visit;
        }
    return NULL;
}

static msprint_error *complete_run(struct runs *runs, size_t run, size_t neighbour)
{
    TRY(add_run(runs, run, true));
    TRY(add_run(runs, neighbour, false));
    complete(runs->places, run < neighbour, runs->frames);
    return NULL;
}

static msprint_error *complete_runs(struct places *places, const msprint_profile *profile,
                                    struct frame *copy)
{
    struct runs runs = {profile, copy, places,
                        .visits = calloc(profile->frames.count + 1, sizeof *runs.visits)};
    msprint_error *error = runs.visits ? NULL : error_no_memory();
    for (size_t run = 1; !error && run < profile->tree_count; run++)
        error = complete_run(&runs, run, run - 1);
    for (size_t run = profile->tree_count; !error && run-- > 1;)
        error = complete_run(&runs, run - 1, run);
    free(runs.visits);
    return error;
}

msprint_error *shared_names_complete(const msprint_profile *own, const msprint_profile *other,
                                     bool yields, struct frame **copy)
{
    if (!(*copy = calloc(own->frames.count + 1, sizeof **copy)))
        return error_no_memory();
    for (size_t i = 0; i < own->frames.count; i++)
        (*copy)[i] = own->frames.list[i];
    struct places places = {0};
    msprint_error *error =
        own->run_names ? complete_runs(&places, own, *copy)
                       : complete_build(&places, &own->frames, &other->frames, yields, *copy);
    free(places.list);
    return error;
}
