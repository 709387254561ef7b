/*
 * The state of the browser, which knows nothing of terminals. keys.c changes it, views.c makes its
 * rows, and draw.c shows it.
 */
#ifndef TUI_BROWSER_H
#define TUI_BROWSER_H

#include "tui/source_page.h"
#include "tui/views.h"

/* Shown in place of the rows. */
enum page { PAGE_NONE, PAGE_SOURCE, PAGE_HELP };

enum { MOST_FILTERS = 64, THRESHOLD_LEVELS = 7 };

/* What a view keeps while another is shown. */
struct view_state {
    struct place place;     /* its texts are the browser's own */
    struct tree_pair trees; /* used only if the view has own_trees */
    bool has_chosen_trees;  /* the user has moved in time or marked a snapshot */
};

/* One press of f or i. */
struct filter_change {
    struct filter filter;    /* all that holds from then on */
    struct pattern *pattern; /* the one that it added, and owns */
    struct text name;
    bool is_focus;
};

struct browser_options {
    struct selection_options selection;
    struct owner_rules owners;
    struct tree_choice at;
    struct source_reader sources;
    const struct warnings *warnings; /* of loading; may be NULL */
    bool is_live;
};

/* Must not move once initialized. */
struct browser {
    struct browser_options options;
    const msprint_profile *profile;
    struct analysis analysis; /* made again after each change of profile or filter */
    struct filter_change filters[MOST_FILTERS];
    size_t filter_count;
    struct intern texts; /* those that must outlast the analysis */

    size_t view; /* an index in `views` */
    struct view_state states[VIEW_COUNT];
    struct tree_pair shared_trees;
    size_t threshold_level;

    struct rows rows;
    size_t cursor;
    size_t first_row; /* on the screen */
    size_t height;    /* how many rows, or lines of a page, the screen had room for */

    enum page page;
    struct source_page source;
    size_t page_cursor;
    size_t first_line;
    size_t help_length;

    struct buffer query;
    struct buffer message; /* until the next key */
    struct warnings notes; /* on the profile, for the help */

    const char *live_state; /* NULL unless a program is being watched */
    uint64_t editor_line;
    bool is_typing; /* the query */
    bool is_paused;
    bool wants_editor; /* for the source's path and editor_line */
    bool wants_to_quit;
};

/* The profile must last until it is replaced. Deinit the browser even after a failure. */
msprint_error *browser_init(struct browser *browser, const msprint_profile *profile,
                            const struct browser_options *options);
void browser_deinit(struct browser *browser);
/* Goes on in a fuller profile of the same run. The old one is then no longer needed. */
msprint_error *browser_replace_profile(struct browser *browser, const msprint_profile *profile);

/* Makes the rows again, and the source page if it is open. */
msprint_error *browser_refresh(struct browser *browser);
/* Puts the cursor on a row, and makes that a part of the place. */
msprint_error *browser_choose_row(struct browser *browser, size_t index);
/* Moves to the heaviest match of the query at any depth, if there is one. */
msprint_error *browser_seek(struct browser *browser, bool *is_found);
/* Fills the source page for the chosen row. */
msprint_error *browser_load_source(struct browser *browser);

/* Keeps only the stacks through a symbol, in place of any earlier focus, or drops them. */
msprint_error *browser_add_filter(struct browser *browser, const struct symbol *symbol,
                                  bool is_focus);
/* There must be a filter to take back. */
msprint_error *browser_undo_filter(struct browser *browser);

/* Replaces the message. */
void browser_say(struct browser *browser, const char *format, ...) PRINTF_LIKE(2, 3);
/* Rows that have less than this percentage of the whole are folded into one. */
double browser_threshold(const struct browser *browser);

static inline const struct view_ops *browser_view(const struct browser *browser)
{
    return &views[browser->view];
}

static inline struct place *browser_place(struct browser *browser)
{
    return &browser->states[browser->view].place;
}

static inline const struct list_ops *browser_list(const struct browser *browser)
{
    const struct view_ops *view = browser_view(browser);
    return browser->states[browser->view].place.depth ? view->below : view->top;
}

static inline struct tree_pair *browser_trees(struct browser *browser)
{
    return browser_view(browser)->own_trees ? &browser->states[browser->view].trees
                                            : &browser->shared_trees;
}

/* NULL if there are no rows. */
static inline const struct row *browser_row(const struct browser *browser)
{
    return browser->rows.count ? &browser->rows.list[browser->cursor] : NULL;
}

#endif
