#include "tui/browser.h"

enum { USUAL_THRESHOLD_LEVEL = 2 };

void browser_say(struct browser *browser, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    buffer_truncate(&browser->message, 0);
    buffer_vformat(&browser->message, format, values);
    va_end(values);
}

/* The first of them, without the name of the file. */
static void say_warnings(struct browser *browser, const struct warnings *warnings)
{
    const char *first = warnings_next(warnings, NULL);
    if (!first)
        return;
    struct text words = text_of(first);
    if (text_take(&words, buffer_text(&browser->profile->name)))
        text_take(&words, TEXT(": "));
    browser_say(browser, "%.*s", TEXT_ARGS(words));
}

double browser_threshold(const struct browser *browser)
{
    static const double percentages[THRESHOLD_LEVELS] = {0, 0.01, 0.1, 1, 2, 5, 10};
    return percentages[browser->threshold_level];
}

static struct rows_request request_of(struct browser *browser)
{
    const struct view_tree *all = browser->analysis.view.trees;
    const struct tree_pair *trees = browser_trees(browser);
    return (struct rows_request){
        .analysis = &browser->analysis,
        .trees = {trees->marked == NO_TREE ? NULL : &all[trees->marked], &all[trees->shown]},
        .shape = browser_view(browser)->shape,
        .place = browser_place(browser),
        .threshold = browser_threshold(browser)};
}

msprint_error *browser_load_source(struct browser *browser)
{
    struct source_page *page = &browser->source;
    const struct place *place = browser_place(browser);
    struct warnings warnings = {0};
    msprint_error *error =
        source_page_fill(page, &browser->analysis.view, request_of(browser).trees[NEW],
                         &place->steps[place->depth], browser->options.sources, &warnings);
    say_warnings(browser, &warnings);
    warnings_deinit(&warnings);
    if (page->count && browser->page_cursor >= page->count)
        browser->page_cursor = page->count - 1;
    return error;
}

msprint_error *browser_refresh(struct browser *browser)
{
    struct rows_request request = request_of(browser);
    const struct step *step = &request.place->steps[request.place->depth];
    TRY(browser_list(browser)->fill(&browser->rows, &request));
    browser->cursor = 0;
    for (size_t i = browser->rows.count; i--;)
        if (row_is_chosen(&browser->rows.list[i], step))
            browser->cursor = i;
    return browser->page == PAGE_SOURCE ? browser_load_source(browser) : NULL;
}

static msprint_error *set_step(struct browser *browser, const struct row *row, struct step *step)
{
    *step = (struct step){row->identity, row->symbol.file,
                          row->grower ? row->grower->caller.name : TEXT(""),
                          row->grower ? row->grower->shape : TREND_GROWING, true};
    TRY(intern_keep(&browser->texts, &step->caller));
    TRY(intern_keep(&browser->texts, &step->identity.name));
    TRY(intern_keep(&browser->texts, &step->identity.file));
    TRY(intern_keep(&browser->texts, &step->identity.object));
    return intern_keep(&browser->texts, &step->file);
}

msprint_error *browser_choose_row(struct browser *browser, size_t index)
{
    struct place *place = browser_place(browser);
    browser->cursor = index;
    return set_step(browser, &browser->rows.list[index], &place->steps[place->depth]);
}

msprint_error *browser_seek(struct browser *browser, bool *is_found)
{
    const struct call_tree *tree = &browser->rows.calls[NEW];
    struct rows_request request = request_of(browser);
    struct place *place = browser_place(browser);
    uint32_t node;
    TRY(rows_seek(&browser->rows, &request, buffer_text(&browser->query), &node));
    *is_found = node != CALL_ROOT;
    if (!*is_found)
        return NULL;
    place->depth = tree->nodes[node].depth - 1;
    for (; node != CALL_ROOT; node = tree->nodes[node].parent) {
        struct row row = row_of_node(&browser->analysis, tree, node);
        TRY(set_step(browser, &row, &place->steps[tree->nodes[node].depth - 1]));
    }
    return browser_refresh(browser);
}

/* The rows and the source page point into the old analysis, so they are emptied. */
static msprint_error *analyze(struct browser *browser)
{
    struct selection_options options = browser->options.selection;
    if (browser->filter_count)
        options.filter = browser->filters[browser->filter_count - 1].filter;
    browser->rows.count = 0;
    source_page_clear(&browser->source);
    analysis_deinit(&browser->analysis);
    return analysis_init(&browser->analysis, browser->profile, &options, &browser->options.owners);
}

static msprint_error *show_new_analysis(struct browser *browser)
{
    for (size_t i = 0; i < VIEW_COUNT; i++)
        if (views[i].own_trees && !browser->states[i].has_chosen_trees)
            browser->states[i].trees =
                views[i].own_trees(&browser->analysis, browser->shared_trees.shown);
    return browser_refresh(browser);
}

static msprint_error *choose_tree(struct browser *browser, struct tree_choice choice, size_t *index)
{
    struct selection *selection = &browser->analysis.selection;
    const struct snapshot *snapshot;
    TRY(selection_choose(selection, choice, &snapshot));
    *index = (size_t)(snapshot - selection->detailed);
    return NULL;
}

msprint_error *browser_init(struct browser *browser, const msprint_profile *profile,
                            const struct browser_options *options)
{
    struct selection *selection = &browser->analysis.selection;
    struct tree_choice at = options->is_live ? (struct tree_choice){CHOICE_LAST, 0} : options->at;
    memset(browser, 0, sizeof *browser);
    browser->options = *options;
    browser->profile = profile;
    browser->threshold_level = USUAL_THRESHOLD_LEVEL;
    browser->shared_trees.marked = NO_TREE;
    TRY(analyze(browser));
    TRY(choose_tree(browser, at, &browser->shared_trees.shown));
    TRY(show_new_analysis(browser));
    if (options->warnings)
        TRY(warnings_add_all(&browser->notes, options->warnings));
    TRY(selection_warn(selection, &browser->notes));
    TRY(provenance_write_sentences(&selection->provenance, &browser->notes));
    say_warnings(browser, &browser->notes);
    return NULL;
}

static void drop_last_filter(struct browser *browser)
{
    struct pattern *pattern = browser->filters[--browser->filter_count].pattern;
    pattern->next = NULL; /* the rest of its list belongs to earlier filters */
    patterns_destroy(pattern);
}

void browser_deinit(struct browser *browser)
{
    rows_deinit(&browser->rows);
    source_page_clear(&browser->source);
    analysis_deinit(&browser->analysis);
    while (browser->filter_count)
        drop_last_filter(browser);
    intern_deinit(&browser->texts);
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
    const struct selection *selection = &browser->analysis.selection;
    size_t *shown = &browser->shared_trees.shown;
    bool follows_newest = *shown + 1 == selection->tree_count;
    size_t *indexes[2 * (VIEW_COUNT + 1)] = {shown, &browser->shared_trees.marked};
    struct snapshot snapshots[COUNT_OF(indexes)] = {{0}};
    for (size_t i = 0; i < VIEW_COUNT; i++) {
        indexes[2 * i + 2] = &browser->states[i].trees.shown;
        indexes[2 * i + 3] = &browser->states[i].trees.marked;
    }
    for (size_t i = 0; i < COUNT_OF(indexes); i++)
        if (*indexes[i] != NO_TREE)
            snapshots[i] = selection->detailed[*indexes[i]];
    browser->profile = profile;
    TRY(analyze(browser));
    for (size_t i = 0; i < COUNT_OF(indexes); i++)
        if (*indexes[i] != NO_TREE)
            *indexes[i] = find_again(selection, &snapshots[i]);
    if (follows_newest)
        TRY(choose_tree(browser, (struct tree_choice){CHOICE_LAST, 0}, shown));
    return show_new_analysis(browser);
}

static msprint_error *apply_filters(struct browser *browser)
{
    TRY(analyze(browser));
    TRY(show_new_analysis(browser));
    struct warnings warnings = {0};
    msprint_error *error = selection_warn(&browser->analysis.selection, &warnings);
    say_warnings(browser, &warnings);
    warnings_deinit(&warnings);
    return error;
}

/* A pattern matches a frame's short name, or the object of a frame that has no name. */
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
    struct filter_change change = {.filter = browser->analysis.selection.options.filter,
                                   .name = symbol->name,
                                   .is_focus = is_focus};
    struct buffer written = {0};
    write_expression(browser, symbol, &written);
    struct text expression = buffer_text(&written);
    msprint_error *error = buffer_check(&written);
    error = error ? error : intern_keep(&browser->texts, &expression);
    buffer_deinit(&written);
    TRY(error);
    TRY(intern_keep(&browser->texts, &change.name));
    TRY(patterns_add(&change.pattern, is_focus ? "focus" : "ignore", expression.data, false));
    change.pattern->next = is_focus ? NULL : change.filter.ignore;
    *(is_focus ? &change.filter.focus : &change.filter.ignore) = change.pattern;
    browser->filters[browser->filter_count++] = change;
    return apply_filters(browser);
}

msprint_error *browser_undo_filter(struct browser *browser)
{
    drop_last_filter(browser);
    return apply_filters(browser);
}
