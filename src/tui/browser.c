#include "tui/browser.h"

#include "tui/source_page.h"
#include "tui/views.h"

#include <stdlib.h>

void browser_say(struct browser *browser, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    buffer_truncate(&browser->message, 0);
    buffer_vformat(&browser->message, format, values);
    va_end(values);
}

void browser_say_warnings(struct browser *browser, const struct warnings *warnings)
{
    const char *first = warnings_next(warnings, NULL);
    if (!first)
        return;
    struct text words = text_of(first);
    if (text_take(&words, buffer_text(&browser->profile->name)))
        text_take(&words, TEXT(": "));
    browser_say(browser, "%.*s", TEXT_ARGS(words));
}

/* Lets go of all that points into the selection. */
static void drop_selection(struct browser *browser)
{
    for (struct walk *walk = browser->walks; walk < browser->walks + 2; walk++) {
        tree_deinit(&walk->tree);
        fork_deinit(&walk->forks[0]);
        fork_deinit(&walk->forks[1]);
        *walk =
            (struct walk){.index = NO_TREE,
                          .forks = {{.owners = &browser->owners}, {.owners = &browser->owners}}};
    }
    browser->row_count = 0;
    source_page_clear(&browser->source);
    owners_deinit(&browser->owners);
    selection_deinit(&browser->selection);
}

static msprint_error *select_again(struct browser *browser)
{
    struct selection_options options = browser->options.selection;
    if (browser->filter_count)
        options.filter = browser->filters[browser->filter_count - 1].filter;
    drop_selection(browser);
    browser->generation++;
    browser->history_is_stale = true;
    owners_init(&browser->owners, &browser->selection.frames, &browser->options.owners);
    return selection_init(&browser->selection, browser->profile, &options);
}

static msprint_error *choose(struct browser *browser, struct tree_choice choice)
{
    const struct snapshot *snapshot;
    TRY(selection_choose(&browser->selection, choice, &snapshot));
    browser->moments.shown = (size_t)(snapshot - browser->selection.detailed);
    return NULL;
}

msprint_error *browser_init(struct browser *browser, const msprint_profile *profile,
                            const struct browser_options *options)
{
    memset(browser, 0, sizeof *browser);
    browser->options = *options;
    browser->profile = profile;
    browser->threshold_level = VIEWS_USUAL_THRESHOLD;
    browser->moments.marked = NO_TREE;
    TRY(select_again(browser));
    TRY(choose(browser, options->is_live ? (struct tree_choice){CHOICE_LAST, 0} : options->at));
    browser->growth_moments = browser->moments;
    TRY(views_refresh(browser));
    if (options->warnings)
        TRY(warnings_add_all(&browser->notes, options->warnings));
    TRY(selection_warn(&browser->selection, &browser->notes));
    TRY(provenance_write_sentences(&browser->selection.provenance, &browser->notes));
    browser_say_warnings(browser, &browser->notes);
    return NULL;
}

void browser_deinit(struct browser *browser)
{
    drop_selection(browser);
    history_destroy(browser->history);
    for (size_t i = 0; i < browser->made_count; i++) {
        browser->made[i]->next = NULL;
        patterns_destroy(browser->made[i]);
    }
    free((void *)browser->made);
    intern_deinit(&browser->texts);
    attribution_deinit(&browser->attribution);
    free(browser->rows);
    buffer_deinit(&browser->query);
    buffer_deinit(&browser->message);
    warnings_deinit(&browser->notes);
}

/* The tree of the same snapshot, or else the last before it. */
static size_t find_again(const struct selection *selection, const struct snapshot *old)
{
    size_t found = 0;
    for (size_t i = 0; i < selection->tree_count; i++) {
        const struct snapshot *each = &selection->detailed[i];
        if (each->time == old->time && each->number == old->number)
            return i;
        found = each->time <= old->time ? i : found;
    }
    return found;
}

msprint_error *browser_replace_profile(struct browser *browser, const msprint_profile *profile)
{
    const struct selection *selection = &browser->selection;
    size_t *indexes[] = {&browser->moments.shown, &browser->moments.marked,
                         &browser->growth_moments.shown, &browser->growth_moments.marked};
    struct snapshot snapshots[COUNT_OF(indexes)] = {{0}};
    bool follows = browser->options.is_live && browser->moments.shown + 1 == selection->tree_count;
    for (size_t i = 0; i < COUNT_OF(indexes); i++)
        if (*indexes[i] != NO_TREE)
            snapshots[i] = selection->detailed[*indexes[i]];
    browser->profile = profile;
    TRY(select_again(browser));
    TRY(choose(browser, (struct tree_choice){CHOICE_LAST, 0}));
    for (size_t i = follows; i < COUNT_OF(indexes); i++)
        if (*indexes[i] != NO_TREE)
            *indexes[i] = find_again(selection, &snapshots[i]);
    return views_refresh(browser);
}

msprint_error *browser_take_history(struct browser *browser, struct history *history)
{
    const struct growth *growth = &history->growth;
    history_destroy(browser->history);
    browser->history = history;
    browser->history_is_stale = false;
    if (!browser->has_moved_growth) {
        browser->growth_moments = (struct moments){browser->moments.shown, NO_TREE};
        if (growth->has_enough_trees)
            browser->growth_moments =
                (struct moments){growth->first_tree + growth->trees_fitted - 1, growth->first_tree};
    }
    return browser->view == VIEW_GROWTH ? views_refresh(browser) : NULL;
}

static msprint_error *change_filters(struct browser *browser)
{
    history_destroy(browser->history);
    browser->history = NULL;
    TRY(select_again(browser));
    TRY(views_refresh(browser));
    struct warnings doubts = {0};
    msprint_error *error = selection_warn(&browser->selection, &doubts);
    browser_say_warnings(browser, &doubts);
    warnings_deinit(&doubts);
    return error;
}

/* Patterns know a frame by its short name, and one that has none by its object. */
static void write_expression(const struct browser *browser, const struct symbol *symbol,
                             struct buffer *out)
{
    struct buffer name = {0};
    if (text_equals(symbol->name, TEXT("???")) && symbol->object.length)
        buffer_append_text(&name, symbol->object);
    else if (browser->options.owners.naming.full_names)
        frame_short_name(&FRAME_NAMED(symbol->name), &name);
    else
        buffer_append_text(&name, symbol->name);
    buffer_append_text(out, TEXT("^"));
    buffer_append_literal_pattern(out, buffer_text(&name));
    buffer_append_text(out, TEXT("$"));
    out->failed |= name.failed;
    buffer_deinit(&name);
}

msprint_error *browser_add_filter(struct browser *browser, const struct symbol *symbol,
                                  bool is_focus)
{
    struct filter_change change = {browser->selection.options.filter, symbol->name, is_focus};
    struct buffer written = {0};
    write_expression(browser, symbol, &written);
    struct text expression = buffer_text(&written);
    msprint_error *error = buffer_check(&written);
    error = error ? error : intern_keep(&browser->texts, &expression);
    buffer_deinit(&written);
    TRY(error);
    TRY(intern_keep(&browser->texts, &change.name));
    if (!ARRAY_RESERVE(browser->made, browser->made_capacity, browser->made_count + 1))
        return error_no_memory();
    struct pattern *made = NULL;
    TRY(patterns_add(&made, is_focus ? "focus" : "ignore", expression.data, false));
    browser->made[browser->made_count++] = made;
    made->next = is_focus ? NULL : change.filter.ignore;
    *(is_focus ? &change.filter.focus : &change.filter.ignore) = made;
    browser->filters[browser->filter_count++] = change;
    return change_filters(browser);
}

msprint_error *browser_undo_filter(struct browser *browser)
{
    browser->filter_count--;
    return change_filters(browser);
}
