#include "tui/keys.h"

#include "tui/terminal.h"

enum { WHEEL_ROWS = 3, LONGEST_QUERY = 200 };

/* Starts the definition of what a key does. Keys that share an action differ in `way`. */
#define ACTION(name)                                                                               \
    static msprint_error *name(struct browser *browser, int way __attribute__((unused)))

static size_t stepped(size_t from, size_t distance, int way, size_t count)
{
    if (way < 0 || !count)
        return from - (size_t)number_min(from, distance);
    return from + (size_t)number_min(count - 1 - from, distance);
}

static msprint_error *move(struct browser *browser, size_t distance, int way)
{
    if (browser->page == PAGE_HELP) {
        size_t hidden =
            browser->help_length - (size_t)number_min(browser->help_length, browser->height);
        browser->first_line = stepped(browser->first_line, distance, way, hidden + 1);
    } else if (browser->page == PAGE_SOURCE) {
        browser->page_cursor = stepped(browser->page_cursor, distance, way, browser->source.count);
    } else if (browser->rows.count) {
        return browser_choose_row(browser,
                                  stepped(browser->cursor, distance, way, browser->rows.count));
    }
    return NULL;
}

ACTION(move_by_rows)
{
    return move(browser, (size_t)(way < 0 ? -way : way), way);
}

ACTION(move_by_page)
{
    return move(browser, browser->height, way);
}

ACTION(move_to_end)
{
    return move(browser, SIZE_MAX, way);
}

static msprint_error *arrive(struct browser *browser)
{
    browser->page = PAGE_NONE;
    browser->first_row = 0;
    return browser_refresh(browser);
}

ACTION(go_in)
{
    const struct row *row = browser_row(browser);
    struct place *place = browser_place(browser);
    if (!row || browser->page)
        return NULL;
    if (row->kind == ROW_FOLDED) {
        size_t first_folded = browser->cursor;
        browser->threshold_level = 0;
        TRY(browser_refresh(browser));
        return browser_choose_row(browser, first_folded);
    }
    /* A lump hides the callers of its stacks, but not their callees. */
    if (row->kind == ROW_LUMP && browser_view(browser)->shape.direction == TO_CALLERS) {
        browser_say(browser, "The profile does not say whose these are.");
    } else if (row->kind == ROW_END || place->depth + 1 == MOST_STEPS) {
        browser_say(browser, "This is as far as it goes.");
    } else {
        TRY(browser_choose_row(browser, browser->cursor));
        place->steps[++place->depth].is_chosen = false;
        return arrive(browser);
    }
    return NULL;
}

ACTION(go_back)
{
    struct place *place = browser_place(browser);
    place->depth -= !browser->page && place->depth;
    return arrive(browser);
}

ACTION(change_view)
{
    browser->view = (size_t)((int)browser->view + VIEW_COUNT + way) % VIEW_COUNT;
    return arrive(browser);
}

/* Unless its row is chosen, the cursor would move to whichever row is first in the next tree. */
static msprint_error *keep_row(struct browser *browser)
{
    const struct place *place = browser_place(browser);
    return browser->rows.count && !place->steps[place->depth].is_chosen
               ? browser_choose_row(browser, browser->cursor)
               : NULL;
}

static msprint_error *show_tree(struct browser *browser, size_t index)
{
    TRY(keep_row(browser));
    browser_trees(browser)->shown = index;
    browser->states[browser->view].has_chosen_trees = true;
    return browser_refresh(browser);
}

static msprint_error *move_in_time(struct browser *browser, size_t distance, int way)
{
    size_t shown = browser_trees(browser)->shown;
    size_t next = stepped(shown, distance, way, browser->analysis.selection.tree_count);
    if (next != shown)
        return show_tree(browser, next);
    browser_say(browser,
                way < 0 ? "No earlier snapshot has a tree." : "No later snapshot has a tree.");
    return NULL;
}

ACTION(step_in_time)
{
    return move_in_time(browser, 1, way);
}

ACTION(go_to_end_of_time)
{
    return move_in_time(browser, SIZE_MAX, way);
}

ACTION(go_to_peak)
{
    struct selection *selection = &browser->analysis.selection;
    const struct snapshot *peak;
    TRY(selection_choose(selection, (struct tree_choice){CHOICE_PEAK, 0}, &peak));
    return show_tree(browser, (size_t)(peak - selection->detailed));
}

ACTION(mark)
{
    struct tree_pair *trees = browser_trees(browser);
    trees->marked = trees->marked == trees->shown ? NO_TREE : trees->shown;
    if (trees->marked != NO_TREE)
        browser_say(browser, "%s", browser_list(browser)->mark_message);
    return show_tree(browser, trees->shown);
}

ACTION(change_threshold)
{
    browser->threshold_level = stepped(browser->threshold_level, 1, way, THRESHOLD_LEVELS);
    browser_say(browser, "Rows below %s%% are folded.",
                number_fixed(browser_threshold(browser), 2).string);
    return browser_refresh(browser);
}

/* NULL, with a message, unless the cursor is on some code. */
static const struct row *code_row(struct browser *browser)
{
    const struct row *row = browser_row(browser);
    if (row && row->kind == ROW_CODE)
        return row;
    browser_say(browser, "That takes a row that is a frame.");
    return NULL;
}

ACTION(add_filter)
{
    const struct row *row = code_row(browser);
    if (!row)
        return NULL;
    /* Filters match names, as --focus and --ignore do, so they cannot select one line. */
    enum granularity granularity = browser->options.owners.naming.granularity;
    if (granularity == BY_LINE || granularity == BY_ADDRESS || symbol_is_no_code(&row->symbol)) {
        browser_say(browser, "f and i take a whole function, file or object.");
        return NULL;
    }
    if (browser->filter_count == MOST_FILTERS) {
        browser_say(browser, "There are too many filters; u takes one back.");
        return NULL;
    }
    TRY(browser_choose_row(browser, browser->cursor));
    browser->page = PAGE_NONE;
    return browser_add_filter(browser, &row->symbol, way > 0);
}

ACTION(undo)
{
    if (browser->filter_count)
        return browser_undo_filter(browser);
    browser_say(browser, "There is no f or i to undo.");
    return NULL;
}

/* Fills the source page for the row, with its cursor on the row's line; says why if it cannot. */
static msprint_error *find_source(struct browser *browser)
{
    const struct source_page *page = &browser->source;
    const struct row *row = code_row(browser);
    source_page_clear(&browser->source);
    if (!row)
        return NULL;
    TRY(browser_choose_row(browser, browser->cursor));
    TRY(browser_load_source(browser));
    if (!page->function)
        browser_say(browser, "It holds nothing in this snapshot.");
    else if (!page->count)
        browser_say(browser, "The profile has no lines for it: it was not compiled with -g.");
    else if (!*page->code.path && !browser->message.length)
        browser_say(browser, "%.*s was not found; --source-dir=DIR says where to look.",
                    TEXT_ARGS(page->function->symbol.file));
    browser->page_cursor = source_page_find(page, &row->symbol);
    return NULL;
}

ACTION(show_source)
{
    if (browser->page == PAGE_SOURCE)
        return arrive(browser);
    TRY(find_source(browser));
    browser->page = browser->source.count ? PAGE_SOURCE : PAGE_NONE;
    browser->first_line = stepped(browser->page_cursor, browser->height / 2, -1, 0);
    return NULL;
}

ACTION(edit)
{
    if (browser->page != PAGE_SOURCE)
        TRY(find_source(browser));
    browser->wants_editor = browser->source.count && *browser->source.code.path;
    if (browser->wants_editor)
        browser->editor_line = browser->source.lines[browser->page_cursor].number;
    else if (!browser->message.length)
        browser_say(browser, "There is no file to edit; --source-dir=DIR says where to look.");
    return NULL;
}

/* Looks at every row or line once, from this far past the cursor; SIZE_MAX if none matches. */
static size_t find_match(const struct browser *browser, size_t offset, int way)
{
    struct text query = buffer_text(&browser->query);
    bool is_source = browser->page == PAGE_SOURCE;
    size_t count = is_source ? browser->source.count : browser->rows.count;
    size_t cursor = is_source ? browser->page_cursor : browser->cursor;
    for (size_t distance = offset; distance < count + offset; distance++) {
        size_t i = (way < 0 ? cursor + count - distance : cursor + distance) % count;
        if (is_source ? query_matches_text(query, browser->source.lines[i].text)
                      : query_matches_symbol(query, &browser->rows.list[i].symbol))
            return i;
    }
    return SIZE_MAX;
}

/* Folded rows are searched too. If no row matches, some views search their whole tree. */
static msprint_error *search(struct browser *browser, size_t offset, int way)
{
    size_t level = browser->threshold_level;
    bool unfolds = browser->page != PAGE_SOURCE && browser->rows.folded_count;
    if (!browser->query.length)
        return NULL;
    browser->threshold_level = 0;
    if (unfolds)
        TRY(browser_refresh(browser));
    size_t found = find_match(browser, offset, way);
    browser->threshold_level = level;
    bool is_found = found != SIZE_MAX;
    if (is_found && browser->page == PAGE_SOURCE)
        browser->page_cursor = found;
    else if (is_found)
        TRY(browser_choose_row(browser, found));
    else if (!browser->page && browser_view(browser)->searches_all_depths)
        TRY(browser_seek(browser, &is_found));
    if (!is_found)
        browser_say(browser, "Nothing here matches '%s'.", buffer_string(&browser->query));
    return unfolds ? browser_refresh(browser) : NULL;
}

ACTION(start_search)
{
    buffer_truncate(&browser->query, 0);
    browser->is_typing = true;
    browser->page = browser->page == PAGE_HELP ? PAGE_NONE : browser->page;
    return NULL;
}

ACTION(search_again)
{
    return search(browser, 1, way);
}

static msprint_error *type(struct browser *browser, int key)
{
    struct buffer *query = &browser->query;
    char byte = (char)key;
    browser->is_typing =
        key != '\n' && key != PRESS_ESCAPE && (key != PRESS_BACKSPACE || query->length);
    if (key == PRESS_BACKSPACE && query->length) {
        size_t length = query->length - 1;
        while (length && (query->data[length] & 0xC0) == 0x80)
            length--;
        buffer_truncate(query, length);
    } else if (key >= ' ' && key < PRESS_UP && query->length < LONGEST_QUERY) {
        buffer_append(query, &byte, 1);
    }
    TRY(buffer_check(query));
    return key == '\n' ? search(browser, 0, 1) : NULL;
}

ACTION(show_help)
{
    if (browser->page == PAGE_HELP)
        return arrive(browser);
    browser->page = PAGE_HELP;
    browser->first_line = 0;
    return NULL;
}

ACTION(pause_or_page)
{
    browser->is_paused ^= browser->options.is_live;
    return browser->options.is_live ? NULL : move_by_page(browser, 1);
}

ACTION(quit)
{
    browser->wants_to_quit = true;
    return NULL;
}

/* In the order of the help. A binding with no names is described by the one before it. */
static const struct binding {
    int keys[3];
    int way;
    msprint_error *(*act)(struct browser *browser, int way);
    const char *names;
    const char *meaning;
} bindings[] = {
    {{'j', PRESS_DOWN}, 1, move_by_rows, "j k Down Up", "move, as the mouse wheel does"},
    {{'k', PRESS_UP}, -1, move_by_rows, NULL, NULL},
    {{PRESS_WHEEL_DOWN}, WHEEL_ROWS, move_by_rows, NULL, NULL},
    {{PRESS_WHEEL_UP}, -WHEEL_ROWS, move_by_rows, NULL, NULL},
    {{PRESS_PAGE_DOWN}, 1, move_by_page, "PgDn PgUp g G", "move by a page; to the top; to the end"},
    {{PRESS_PAGE_UP}, -1, move_by_page, NULL, NULL},
    {{'g', PRESS_HOME}, -1, move_to_end, NULL, NULL},
    {{'G', PRESS_END}, 1, move_to_end, NULL, NULL},
    {{'\n', 'l', PRESS_RIGHT},
     0,
     go_in,
     "Enter Right l",
     "go to the callers; from main, the callees"},
    {{PRESS_ESCAPE, 'h', PRESS_LEFT}, 0, go_back, "Esc Left h", "come back"},
    {{PRESS_BACKSPACE}, 0, go_back, NULL, NULL},
    {{'\t'}, 1, change_view, "Tab", "the owners, what grows, or the tree from main"},
    {{PRESS_BACK_TAB}, -1, change_view, NULL, NULL},
    {{'['}, -1, step_in_time, "[ ] { }", "the previous, next, first or last snapshot with a tree"},
    {{']'}, 1, step_in_time, NULL, NULL},
    {{'{'}, -1, go_to_end_of_time, NULL, NULL},
    {{'}'}, 1, go_to_end_of_time, NULL, NULL},
    {{'p'}, 0, go_to_peak, "p", "the peak"},
    {{'m'}, 0, mark, "m", "mark this snapshot, to see the change from it; or unmark it"},
    {{'s'}, 0, show_source, "s", "show the source"},
    {{'e'}, 0, edit, "e", "open $EDITOR at the line"},
    {{'/'}, 0, start_search, "/ n N", "search; the next match; the previous"},
    {{'n'}, 1, search_again, NULL, NULL},
    {{'N'}, -1, search_again, NULL, NULL},
    {{'f'}, 1, add_filter, "f i", "focus on the stacks through this name; ignore them"},
    {{'i'}, -1, add_filter, NULL, NULL},
    {{'u'}, 0, undo, "u", "undo the last f or i"},
    {{'+', '='}, 1, change_threshold, "+ -", "raise or lower the threshold that folds small rows"},
    {{'-'}, -1, change_threshold, NULL, NULL},
    {{' '}, 0, pause_or_page, "Space", "pause a live view; otherwise, the next page"},
    {{'?'}, 0, show_help, "?", "this help, and any warnings"},
    {{'q'}, 0, quit, "q", "quit"},
};

msprint_error *keys_press(struct browser *browser, int key)
{
    buffer_truncate(&browser->message, 0);
    if (browser->is_typing)
        return type(browser, key);
    for (const struct binding *each = bindings; key && each < bindings + COUNT_OF(bindings); each++)
        for (size_t i = 0; i < COUNT_OF(each->keys); i++)
            if (each->keys[i] == key)
                return each->act(browser, each->way);
    return NULL;
}

bool keys_describe(size_t index, const char **keys, const char **meaning)
{
    for (const struct binding *each = bindings; each < bindings + COUNT_OF(bindings); each++) {
        if (!each->names || index--)
            continue;
        *keys = each->names;
        *meaning = each->meaning;
        return true;
    }
    return false;
}
