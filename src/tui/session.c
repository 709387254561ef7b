/*
 * A key needs at most two trees, and is answered at once. What needs them all, which is the rest of
 * the loading and then the history, is a chore for a second thread. A chore shares only the
 * profile, which never changes, and the patterns, whose one changing field is atomic. If a filter
 * came while it ran, its result is dropped.
 */
#include "tui/session.h"

#include "tui/draw.h"
#include "tui/keys.h"
#include "tui/terminal.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

enum { BUSY_WAIT_MS = 10, IDLE_WAIT_MS = 100 };

struct chore {
    const struct loader *loader; /* NULL to make a history */
    const msprint_profile *profile;
    struct selection_options selection;
    struct owner_rules owners;
    uint64_t generation;
    struct history *history;
    msprint_error *error;
    atomic_bool is_done;
};

struct session {
    struct browser browser;
    struct table_style style;
    const struct loader *loader;
    const struct live_source *source;
    msprint_profile *live_profiles[2]; /* the newest, and the one that the history may be of */
    struct chore chore;
    pthread_t thread;
    bool is_busy;
    bool is_drawn;
};

static void *do_chore(void *context)
{
    struct chore *chore = context;
    chore->error = chore->loader ? chore->loader->load(chore->loader->context, &chore->profile)
                                 : history_create(chore->profile, &chore->selection, &chore->owners,
                                                  &chore->history);
    chore->is_done = true;
    return NULL;
}

static msprint_error *start_chore(struct session *session)
{
    const struct browser *browser = &session->browser;
    session->chore = (struct chore){.loader = browser->is_loading ? session->loader : NULL,
                                    .profile = browser->profile,
                                    .selection = browser->selection.options,
                                    .owners = browser->options.owners,
                                    .generation = browser->generation};
    /* The handlers of ncurses must run on the thread that draws. */
    sigset_t all;
    sigset_t old;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &old);
    int failure = pthread_create(&session->thread, NULL, do_chore, &session->chore);
    pthread_sigmask(SIG_SETMASK, &old, NULL);
    session->is_busy = !failure;
    return failure ? error_system(failure, "cannot start a thread") : NULL;
}

static msprint_error *finish_chore(struct session *session)
{
    struct browser *browser = &session->browser;
    const struct chore *chore = &session->chore;
    pthread_join(session->thread, NULL);
    session->is_busy = session->is_drawn = false;
    TRY(chore->error);
    if (chore->loader) {
        browser->is_loading = false;
        return browser_replace_profile(browser, chore->profile);
    }
    if (chore->generation == browser->generation)
        return browser_take_history(browser, chore->history);
    history_destroy(chore->history);
    return NULL;
}

static msprint_error *poll_source(struct session *session)
{
    struct browser *browser = &session->browser;
    struct live_news news = {0};
    msprint_error *error = session->source->poll(session->source->context, &news);
    session->is_drawn &= !news.profile && news.state == browser->live_state;
    browser->live_state = news.state;
    browser->wants_to_quit = news.has_ended;
    if (!news.profile)
        return error;
    profile_destroy(session->live_profiles[1]);
    session->live_profiles[1] = session->live_profiles[0];
    session->live_profiles[0] = news.profile;
    return error ? error : browser_replace_profile(browser, news.profile);
}

static msprint_error *draw(struct session *session)
{
    struct canvas canvas = {.unicode = session->style.unicode};
    terminal_measure(&canvas);
    draw_browser(&session->browser, &canvas);
    msprint_error *error = buffer_check(&canvas.text);
    if (!error)
        terminal_show(&canvas);
    buffer_deinit(&canvas.text);
    session->is_drawn = true;
    return error;
}

static msprint_error *answer_key(struct session *session, int key)
{
    struct browser *browser = &session->browser;
    session->is_drawn = false;
    browser->wants_to_quit = key == TERMINAL_ENDED;
    if (key >= 0)
        TRY(keys_press(browser, key));
    if (!browser->wants_editor)
        return NULL;
    browser->wants_editor = false;
    msprint_error *error = terminal_edit(browser->source.code.path, browser->editor_line);
    if (error)
        browser_say(browser, "%s", error->message);
    error_destroy(error);
    return NULL;
}

static msprint_error *converse(struct session *session)
{
    const struct browser *browser = &session->browser;
    while (!browser->wants_to_quit) {
        if (!session->is_drawn)
            TRY(draw(session));
        if (!session->is_busy && browser->history_is_stale)
            TRY(start_chore(session));
        int key = terminal_read(session->is_busy ? BUSY_WAIT_MS : IDLE_WAIT_MS);
        if (key != TERMINAL_IDLE)
            TRY(answer_key(session, key));
        if (browser->wants_to_quit)
            break;
        if (session->is_busy && session->chore.is_done)
            TRY(finish_chore(session));
        else if (session->source && !browser->history_is_stale && !browser->is_paused)
            TRY(poll_source(session));
    }
    return NULL;
}

static msprint_error *run(struct session *session, const struct browser_options *options,
                          const msprint_profile *profile)
{
    msprint_error *error = browser_init(&session->browser, profile, options);
    session->browser.is_loading = session->loader != NULL;
    session->browser.live_state = session->source ? "live" : NULL;
    if (!error && !(error = terminal_open(session->style.color))) {
        error = converse(session);
        int ending_signal = terminal_close();
        if (ending_signal && !session->source)
            (void)raise(ending_signal);
    }
    if (session->is_busy) {
        pthread_join(session->thread, NULL);
        history_destroy(session->chore.history);
        error_destroy(session->chore.error);
    }
    browser_deinit(&session->browser);
    return error;
}

msprint_error *session_browse(const struct browser_options *options, struct table_style style,
                              const msprint_profile *profile, const struct loader *loader)
{
    struct session session = {.style = style, .loader = loader};
    return run(&session, options, profile);
}

msprint_error *session_watch(const struct browser_options *options, struct table_style style,
                             msprint_profile *first, const struct live_source *source)
{
    struct session session = {.style = style, .source = source, .live_profiles = {first}};
    msprint_error *error = run(&session, options, first);
    profile_destroy(session.live_profiles[0]);
    profile_destroy(session.live_profiles[1]);
    return error;
}
