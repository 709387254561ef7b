#include "cli/screen.h"

#include "cli/progress.h"
#include "cli/sources.h"
#include "tui/draw.h"
#include "tui/keys.h"
#include "tui/terminal.h"

#include <signal.h>
#include <unistd.h>

enum { KEY_WAIT_MS = 100 };

struct screen {
    struct browser browser;
    struct table_style style;
    const struct live_source *source; /* NULL unless a program is being watched */
    msprint_profile *live_profile;
    bool is_drawn;
};

bool screen_is_available(void)
{
    msprint_error *error = terminal_check();
    bool is_available = !error && isatty(STDIN_FILENO);
    error_destroy(error);
    return is_available;
}

static msprint_error *poll_source(struct screen *screen)
{
    struct browser *browser = &screen->browser;
    struct live_news news = {0};
    msprint_error *error = screen->source->poll(screen->source->context, &news);
    screen->is_drawn &= !news.profile && news.state == browser->live_state;
    browser->live_state = news.state;
    browser->wants_to_quit = news.has_ended;
    if (!news.profile)
        return error;
    error = error ? error : browser_replace_profile(browser, news.profile);
    profile_destroy(screen->live_profile);
    screen->live_profile = news.profile;
    return error;
}

static msprint_error *draw(struct screen *screen)
{
    struct canvas canvas = {.unicode = screen->style.unicode};
    terminal_measure(&canvas);
    draw_browser(&screen->browser, &canvas);
    msprint_error *error = buffer_check(&canvas.text);
    if (!error)
        terminal_show(&canvas);
    buffer_deinit(&canvas.text);
    screen->is_drawn = true;
    return error;
}

static msprint_error *answer_key(struct screen *screen, int key)
{
    struct browser *browser = &screen->browser;
    screen->is_drawn = false;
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

static msprint_error *run_until_quit(struct screen *screen)
{
    const struct browser *browser = &screen->browser;
    while (!browser->wants_to_quit) {
        if (!screen->is_drawn)
            TRY(draw(screen));
        int key = terminal_read(KEY_WAIT_MS);
        if (key != TERMINAL_IDLE)
            TRY(answer_key(screen, key));
        if (screen->source && !browser->wants_to_quit && !browser->is_paused)
            TRY(poll_source(screen));
    }
    return NULL;
}

static msprint_error *run(struct screen *screen, struct job *job, const msprint_profile *profile)
{
    const struct settings *settings = job->settings;
    bool is_live = screen->source != NULL;
    struct browser_options options = {
        .selection = settings->selection,
        .owners = settings->owners,
        .at = settings->at[0],
        .sources = sources_reader(settings, is_live ? NULL : settings->files[0]),
        .warnings = &job->warnings,
        .is_live = is_live};
    progress_end();
    screen->style = job_answer_to(job, NULL, STDOUT_FILENO).style;
    msprint_error *error = browser_init(&screen->browser, profile, &options);
    screen->browser.live_state = is_live ? "live" : NULL;
    error = error ? error : terminal_open(screen->style.color);
    if (!error) {
        error = run_until_quit(screen);
        int ending_signal = terminal_close();
        if (ending_signal && !is_live)
            (void)raise(ending_signal);
    }
    browser_deinit(&screen->browser);
    return error;
}

msprint_error *screen_browse(struct job *job, const msprint_profile *profile)
{
    struct screen screen = {0};
    return run(&screen, job, profile);
}

msprint_error *screen_watch(struct job *job, msprint_profile *first,
                            const struct live_source *source)
{
    struct screen screen = {.source = source, .live_profile = first};
    msprint_error *error = run(&screen, job, first);
    profile_destroy(screen.live_profile);
    return error;
}
