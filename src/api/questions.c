/*
 * top, growth and diff, over the analyses that the commands use. Each call has its own patterns and
 * selections, and so shares nothing but the profiles. What the layers below would say in terms of
 * the command's flags is found here first, and said in terms of the rules.
 */
#include "analyze/growth.h"
#include "api/answer.h"

#include <stdlib.h>

_Static_assert((int)MSPRINT_ALLOCATED_BLOCKS == COUNT_ALLOCATED_BLOCKS &&
                   (int)MSPRINT_BY_ADDRESS == BY_ADDRESS,
               "the public numbers are the private ones");

/* The size of msprint_rules in its first release, whatever is added to it later. */
#define FIRST_SIZE (offsetof(msprint_rules, ignore) + sizeof(const char *))

/* A question about one profile uses only the new side. */
struct question {
    const msprint_profile *profiles[SIDES];
    size_t positions[SIDES];
    struct selection_options options;
    struct owner_rules owners;
    struct selection selections[SIDES];
    struct view views[SIDES];
    const struct view_tree *trees[SIDES];
    bool wants_stopped; /* of growth's two kinds of row */
    msprint_answer *answer;
};

static msprint_error *add_pattern(struct pattern **list, const char *rule, const char *source,
                                  bool names_whole_function)
{
    msprint_error *error = source ? patterns_add(list, rule, source, names_whole_function) : NULL;
    return error && error->kind == ERROR_USAGE ? error_in_file(error, rule) : error;
}

static msprint_error *read_rules(struct question *question, const msprint_rules *given)
{
    msprint_rules rules = MSPRINT_RULES_INIT;
    if (given && given->size < FIRST_SIZE)
        return error_create(ERROR_USAGE, "the rules did not start from MSPRINT_RULES_INIT");
    if (given)
        memcpy(&rules, given, given->size < sizeof rules ? given->size : sizeof rules);
    if ((unsigned)rules.count >= COUNT_KINDS || (unsigned)rules.by > BY_ADDRESS)
        return error_create(ERROR_USAGE, "the rules have an unknown count or granularity");
    question->options.count = (enum count)rules.count;
    question->owners =
        (struct owner_rules){.naming = {(enum granularity)rules.by, rules.full_names != 0},
                             .innermost = rules.innermost != 0};
    struct filter *filter = &question->options.filter;
    TRY(add_pattern(&filter->allocators, "alloc_fn", rules.alloc_fn, true));
    TRY(add_pattern(&filter->focus, "focus", rules.focus, false));
    TRY(add_pattern(&filter->ignore, "ignore", rules.ignore, false));
    return add_pattern(&question->owners.own, "own", rules.own, false);
}

static msprint_error *refuse(const msprint_profile *profile, const char *cause, const char *detail)
{
    return error_in_file(error_create(ERROR_REFUSED, "%s%s", cause, detail), profile_name(profile));
}

static msprint_error *select_side(struct question *question, enum side side)
{
    const msprint_profile *profile = question->profiles[side];
    enum count count = question->options.count;
    if (!profile_has_count(profile, count))
        return refuse(profile, "the profile has no count of ", count_words(count)->noun);
    TRY(selection_init(&question->selections[side], profile, &question->options));
    view_init(&question->views[side], &question->selections[side], &question->owners);
    if (side == OLD || profile != question->profiles[OLD])
        TRY(provenance_describe(&profile->provenance, profile_name(profile),
                                &question->answer->warnings));
    return question->selections[side].tree_count
               ? NULL
               : refuse(profile, "no snapshot has a tree, so the bytes have no owners", "");
}

static msprint_error *choose_tree(struct question *question, enum side side)
{
    const msprint_profile *profile = question->profiles[side];
    struct selection *selection = &question->selections[side];
    size_t position = question->positions[side];
    struct tree_choice choice = {CHOICE_PEAK, 0};
    if (position != MSPRINT_AT_PEAK) {
        if (position >= profile->snapshot_count ||
            !selection_detailed(selection, &profile->snapshots[position]))
            return refuse(profile, "there is no tree at position ", number_plain(position).string);
        choice = (struct tree_choice){CHOICE_INDEX, profile->snapshots[position].tree_index};
    }
    TRY(view_choose(&question->views[side], choice, &question->trees[side]));
    msprint_figure figure = side == OLD ? MSPRINT_OLD_AMOUNT : MSPRINT_AMOUNT;
    question->answer->total.values[figure] = question->trees[side]->total;
    question->answer->unattributed.values[figure] = question->trees[side]->unattributed;
    return NULL;
}

static msprint_error *find_owners(struct question *question)
{
    TRY(select_side(question, NEW));
    TRY(choose_tree(question, NEW));
    struct ranking ranking = {0};
    msprint_error *error =
        ranking_fill(&ranking, &question->views[NEW], question->trees[NEW], (struct call_shape){0});
    for (size_t i = 0; !error && i < ranking.rows.count; i++) {
        const struct ranked_row *row = &ranking.rows.list[i];
        error = api_answer_add(
            question->answer,
            (struct api_finding){.owner = row->symbol, .via = row->via, .amount = row->amount});
    }
    ranking_deinit(&ranking);
    return error;
}

static msprint_error *find_changes(struct question *question)
{
    struct view *const views[] = {&question->views[OLD], &question->views[NEW]};
    TRY(select_side(question, OLD));
    TRY(select_side(question, NEW));
    TRY(diff_prepare(views));
    TRY(choose_tree(question, OLD));
    TRY(choose_tree(question, NEW));
    struct diff diff = {0};
    msprint_error *error = diff_init(&diff, views, question->trees);
    for (size_t i = 0; !error && i < diff.changes.count; i++) {
        struct change *row = &diff.changes.rows[i];
        error = diff_find_caller(&diff, row);
        error = error ? error
                      : api_answer_add(question->answer,
                                       (struct api_finding){.owner = row->owner,
                                                            .via = row->via,
                                                            .caller = row->caller.name,
                                                            .amount = row->bytes[NEW],
                                                            .old_amount = row->bytes[OLD],
                                                            .may_be_hidden = row->may_be_hidden});
    }
    diff_deinit(&diff);
    return error;
}

static msprint_error *list_growers(struct question *question, const struct growth *growth)
{
    if (!growth->has_enough_trees)
        return refuse(question->profiles[NEW], "too few trees to tell what grows",
                      ": it takes 3 at different times");
    question->answer->total.values[MSPRINT_OLD_AMOUNT] = growth->heap[OLD];
    question->answer->total.values[MSPRINT_AMOUNT] = growth->heap[NEW];
    const struct grower *first = growth->rows + (question->wants_stopped ? growth->count : 0);
    size_t count = question->wants_stopped ? growth->stopped_count : growth->count;
    for (const struct grower *row = first; row < first + count; row++)
        TRY(api_answer_add(question->answer,
                           (struct api_finding){.owner = row->owner,
                                                .via = row->via,
                                                .caller = row->caller.name,
                                                .shape = text_of(grower_shape_key(row)),
                                                .amount = row->growth}));
    return NULL;
}

static msprint_error *find_growth(struct question *question)
{
    TRY(select_side(question, NEW));
    TRY(growth_check_order(&question->selections[NEW]));
    struct growth growth = {0};
    msprint_error *error = growth_init(&growth, &question->views[NEW]);
    error = error ? error : list_growers(question, &growth);
    growth_deinit(&growth);
    return error;
}

static msprint_error *ask(struct question *question, const msprint_rules *rules,
                          msprint_error *(*find)(struct question *), msprint_answer **answer)
{
    *answer = question->answer = calloc(1, sizeof **answer);
    if (!*answer)
        return error_no_memory();
    struct warnings *warnings = &(*answer)->warnings;
    msprint_error *error = read_rules(question, rules);
    error = error ? error : find(question);
    for (size_t side = OLD; side < SIDES; side++) {
        if (!error && question->profiles[side])
            error = selection_warn(&question->selections[side], warnings);
        view_deinit(&question->views[side]);
        selection_deinit(&question->selections[side]);
    }
    const struct filter *filter = &question->options.filter;
    struct pattern *patterns[] = {filter->allocators, filter->focus, filter->ignore,
                                  question->owners.own};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        if (!error && patterns[i] && !patterns[i]->has_matched)
            error = warnings_add(warnings, patterns[i]->option, "'%s' matches nothing",
                                 patterns[i]->source);
        patterns_destroy(patterns[i]);
    }
    if (error) {
        msprint_answer_destroy(*answer);
        *answer = NULL;
    }
    return error;
}

msprint_error *msprint_top(const msprint_profile *profile, size_t position,
                           const msprint_rules *rules, msprint_answer **answer)
{
    struct question question = {.profiles[NEW] = profile, .positions[NEW] = position};
    return ask(&question, rules, find_owners, answer);
}

msprint_error *msprint_growth(const msprint_profile *profile, const msprint_rules *rules,
                              msprint_answer **answer)
{
    struct question question = {.profiles[NEW] = profile};
    return ask(&question, rules, find_growth, answer);
}

msprint_error *msprint_growth_stopped(const msprint_profile *profile, const msprint_rules *rules,
                                      msprint_answer **answer)
{
    struct question question = {.profiles[NEW] = profile, .wants_stopped = true};
    return ask(&question, rules, find_growth, answer);
}

msprint_error *msprint_diff(const msprint_profile *old_profile, size_t old_position,
                            const msprint_profile *new_profile, size_t new_position,
                            const msprint_rules *rules, msprint_answer **answer)
{
    struct question question = {.profiles = {old_profile, new_profile},
                                .positions = {old_position, new_position}};
    return ask(&question, rules, find_changes, answer);
}
