/*
 * The state of the browser, which knows nothing of terminals. keys.c changes it, views.c makes its
 * rows, and draw.c shows it.
 *
 * A place is kept as the names that were chosen on the way to it, and not as nodes or numbers, so
 * it holds in another snapshot, under another filter and in a profile that has grown.
 */
#ifndef TUI_BROWSER_H
#define TUI_BROWSER_H

#include "analyze/fork.h"
#include "analyze/listing.h"
#include "tui/history.h"

enum view { VIEW_OWNERS, VIEW_GROWTH, VIEW_TREE, VIEW_COUNT };

/* Shown in place of the rows. */
enum page { PAGE_NONE, PAGE_SOURCE, PAGE_HELP };

enum { MOST_STEPS = 256, MOST_FILTERS = 64 };

/* In place of an index among the selection's detailed snapshots. */
#define NO_TREE SIZE_MAX

struct row {
    struct symbol symbol;
    uint32_t number; /* as a branch's, or ROW_FOLDED */
    uint64_t bytes;
    uint64_t marked_bytes;
    bool may_be_hidden;          /* one of the two trees lacks it, but has a lump here */
    const struct grower *grower; /* at the top of the growth view; else NULL */
    struct text via;             /* of an owner, as in its share; otherwise empty */
};

/* Stands for the rows below the threshold. */
#define ROW_FOLDED (BRANCH_END - 1)

static inline bool row_is_code(const struct row *row)
{
    return row->number < ROW_FOLDED;
}

/* The row under the cursor at one depth. */
struct step {
    struct symbol identity; /* its texts are the browser's own */
    bool is_chosen;         /* otherwise the cursor is on the first row, whichever that is */
};

struct place {
    struct step steps[MOST_STEPS];
    size_t depth;
};

/* The snapshot that is shown, and the one that it is compared with. */
struct moments {
    size_t shown;
    size_t marked;
};

/* One tree, followed to the place. */
struct walk {
    size_t index; /* of the tree that was read, or NO_TREE */
    struct tree tree;
    struct fork forks[2]; /* used in turn, one for each depth */
};

struct filter_change {
    struct filter filter; /* all that holds from then on */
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

/* A function's code, with the bytes of its lines. */
struct source_page {
    struct listing listing;
    const struct listed_function *function; /* NULL if it has no bytes in this snapshot */
    struct source_code code;
    struct excerpt *lines;
    size_t count;
    size_t capacity;
};

/* Must not move once initialized. */
struct browser {
    struct browser_options options;
    const msprint_profile *profile;
    struct selection selection;
    struct owners owners;
    struct history *history; /* NULL until it is given, and again after each filter */
    struct filter_change filters[MOST_FILTERS];
    size_t filter_count;
    uint64_t generation;   /* counts the changes of profile and of filter */
    struct pattern **made; /* kept to the end, since a history in the making may use them */
    size_t made_count;
    size_t made_capacity;
    struct intern texts;

    enum view view;
    struct place places[VIEW_COUNT];
    struct moments moments;
    struct moments growth_moments; /* the ends of the growth, until the user moves them */
    size_t threshold_level;

    struct walk walks[2]; /* of the shown tree, and of the marked one */
    struct attribution attribution;
    struct row *rows;
    size_t row_count;
    size_t row_capacity;
    size_t folded_count;
    uint64_t whole; /* what the rows are parts of */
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
    bool history_is_stale;
    bool has_moved_growth;
    bool is_typing;  /* the query */
    bool is_loading; /* only the first screen's trees are there yet */
    bool is_paused;
    bool wants_editor; /* for the source's path and editor_line */
    bool wants_to_quit;
};

/* The profile must last until it is replaced. Deinit the browser even after a failure. */
msprint_error *browser_init(struct browser *browser, const msprint_profile *profile,
                            const struct browser_options *options);
void browser_deinit(struct browser *browser);
/* Goes on in a fuller profile of the same run. The old one must last until the next history. */
msprint_error *browser_replace_profile(struct browser *browser, const msprint_profile *profile);
/* Takes over a history of the profile and selection.options as they are now. */
msprint_error *browser_take_history(struct browser *browser, struct history *history);

/* Keeps only the stacks through a symbol, in place of any earlier focus, or drops them. */
msprint_error *browser_add_filter(struct browser *browser, const struct symbol *symbol,
                                  bool is_focus);
/* There must be a filter to take back. */
msprint_error *browser_undo_filter(struct browser *browser);

/* Replaces the message. */
void browser_say(struct browser *browser, const char *format, ...) PRINTF_LIKE(2, 3);
/* The first of some warnings, if there are any. */
void browser_say_warnings(struct browser *browser, const struct warnings *warnings);

static inline struct place *browser_place(struct browser *browser)
{
    return &browser->places[browser->view];
}

static inline struct moments *browser_moments(struct browser *browser)
{
    return browser->view == VIEW_GROWTH ? &browser->growth_moments : &browser->moments;
}

/* NULL if there are no rows. */
static inline const struct row *browser_row(const struct browser *browser)
{
    return browser->row_count ? &browser->rows[browser->cursor] : NULL;
}

#endif
