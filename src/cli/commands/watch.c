#include "base/number.h"
#include "cli/saving.h"
#include "cli/screen.h"
#include "cli/sources.h"
#include "record/checkpoints.h"
#include "record/signals.h"
#include "record/watcher.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { USUAL_INTERVAL = 2000, LEAST_INTERVAL = 10, CHANGES_SHOWN = 3 };

struct watch_settings {
    const char *output;
    struct watcher_request request;
    bool wants_lines;
};

APPLY(set_interval)
{
    uint64_t *interval = &((struct watch_settings *)state)->request.interval;
    TRY(option_parse_seconds(value, interval));
    return *interval < LEAST_INTERVAL ? option_wants("at least 0.01 seconds") : NULL;
}

// clang-format off
static STATE_GROUP(own_options, struct watch_settings, NULL,
    {"interval", 0, "SECONDS", "the time between snapshots (2)", set_interval, 0, NULL},
    {"output", 'o', "FILE", "save the series as one profile; .gz compresses", saving_set_path,
     offsetof(struct watch_settings, output), NULL},
    {"vgdb-prefix", 0, "PREFIX", "the one that Valgrind was given", option_set_string,
     offsetof(struct watch_settings, request.prefix), NULL},
    {"wake", 0, NULL, "wake a blocked process; may cause EINTR in it", option_set_flag,
     offsetof(struct watch_settings, request.wakes), NULL},
    {"lines", 0, NULL, "print a line for each snapshot, on a terminal too", option_set_flag,
     offsetof(struct watch_settings, wants_lines), NULL});
// clang-format on

static msprint_error *parse_pid(const struct settings *settings, pid_t *pid)
{
    uint64_t number = 0;
    msprint_error *error =
        settings->file_count ? option_parse_whole(settings->files[0], 1, INT_MAX, &number) : NULL;
    *pid = (pid_t)number;
    return error_first(error ? error_create(ERROR_USAGE,
                                            "watch takes a process's number, not '%s'; to start a "
                                            "program, use 'msprint run'",
                                            settings->files[0])
                             : NULL,
                       error);
}

static void append_changes(const struct diff *diff, struct buffer *line)
{
    for (size_t i = 0, shown = 0; i < diff->changes.count && shown < CHANGES_SHOWN; i++) {
        const struct change *change = &diff->changes.rows[i];
        /* An owner that has only come out of a lump has not changed by all that it holds. */
        uint64_t hidden = diff->sides[change->bytes[OLD] ? NEW : OLD].tree->concealed;
        if (!change->may_be_hidden || change_size(change->bytes) > hidden)
            buffer_format(line, "%s%.*s %c%s", shown++ ? ", " : "  ", TEXT_ARGS(change->owner.name),
                          change->bytes[NEW] > change->bytes[OLD] ? '+' : '-',
                          number_size(change_size(change->bytes)).string);
    }
}

/* The newest snapshot's total, and how it differs from the one before. */
static msprint_error *describe_newest(const struct settings *settings, struct selection *selection,
                                      struct buffer *line)
{
    const struct snapshot *newest = &selection->snapshots[selection->snapshot_count - 1];
    buffer_format(line, "%10s", number_size(snapshot_total(newest)).string);
    if (selection->snapshot_count == 1)
        return NULL;
    uint64_t totals[SIDES] = {snapshot_total(newest - 1), snapshot_total(newest)};
    buffer_format(line, " %11s",
                  path_format("%c%s", totals[NEW] < totals[OLD] ? '-' : '+',
                              number_size(change_size(totals)).string)
                      .string);
    struct view view;
    struct diff diff = {0};
    const struct view_tree *trees[SIDES];
    msprint_error *error = NULL;
    view_init(&view, selection, &settings->owners);
    for (enum side side = OLD; !error && side < SIDES; side++)
        error =
            view_choose(&view, (struct tree_choice){CHOICE_NUMBER, newest->number - (side == OLD)},
                        &trees[side]);
    error = error ? error : diff_init(&diff, (struct view *[]){&view, &view}, trees);
    if (!error)
        append_changes(&diff, line);
    diff_deinit(&diff);
    view_deinit(&view);
    return error;
}

static msprint_error *write_line(struct job *job, const struct watcher *watcher, bool has_snapshot,
                                 uint64_t start)
{
    struct buffer line = {0};
    struct selection selection = {0};
    msprint_profile *newest = NULL;
    msprint_error *error = NULL;
    buffer_format(&line, "%7s s  ",
                  number_fixed((double)(process_clock() - start) / 1000, 1).string);
    if (has_snapshot) {
        error = watcher_copy(watcher, SIDES, STORE_SAMPLES, &newest);
        error = error ? error : selection_init(&selection, newest, &job->settings->selection);
        error = error ? error : describe_newest(job->settings, &selection, &line);
    } else if (watcher->state == WATCHER_IDLE) {
        buffer_append_text(&line, TEXT("idle: it answers when it next runs, at once if Valgrind "
                                       "has --vgdb-poll=10"));
    } else {
        buffer_append_text(&line, TEXT("busy: another vgdb or a debugger has the process"));
    }
    writer_printable(job->out, buffer_text(&line));
    writer_byte(job->out, '\n');
    error = error_first(error, buffer_check(&line));
    selection_deinit(&selection);
    profile_destroy(newest);
    buffer_deinit(&line);
    return error_first(error, writer_flush(job->out));
}

static bool is_told_to_stop(void)
{
    for (int number; (number = signals_take());)
        if (signal_is_ending(number))
            return true;
    return false;
}

/* Work on the whole series, which is put off so that it takes a fixed share of the time. */
struct chore {
    bool is_needed;
    uint64_t due; /* by process_clock */
};

static bool chore_is_due(const struct chore *chore)
{
    return chore->is_needed && process_clock() >= chore->due;
}

static struct chore chore_done(uint64_t start)
{
    uint64_t now = process_clock();
    return (struct chore){.due = now + checkpoint_pause(0, now - start)};
}

struct session {
    struct watcher watcher;
    const char *output; /* or NULL */
    struct path partial;
    struct chore saving;
    struct chore showing;
};

static msprint_error *update(struct session *session, bool *has_snapshot)
{
    TRY(watcher_update(&session->watcher, has_snapshot));
    session->saving.is_needed |= *has_snapshot && session->output;
    if (!chore_is_due(&session->saving))
        return NULL;
    uint64_t start = process_clock();
    msprint_profile *series;
    TRY(watcher_copy(&session->watcher, SIZE_MAX, STORE_NODES, &series));
    saving_write_partial(series, session->output, &session->partial);
    profile_destroy(series);
    session->saving = chore_done(start);
    return NULL;
}

static msprint_error *poll_watcher(void *context, struct live_news *news)
{
    static const char *const states[] = {[WATCHER_LIVE] = "live",
                                         [WATCHER_IDLE] = "idle",
                                         [WATCHER_BUSY] = "busy",
                                         [WATCHER_ENDED] = "ended"};
    struct session *session = context;
    const struct watcher *watcher = &session->watcher;
    bool has_snapshot;
    TRY(update(session, &has_snapshot));
    *news = (struct live_news){.state = states[watcher->state],
                               .has_ended = watcher->state == WATCHER_ENDED || is_told_to_stop()};
    session->showing.is_needed |= has_snapshot;
    if (!chore_is_due(&session->showing))
        return NULL;
    uint64_t start = process_clock();
    TRY(watcher_copy(watcher, SIZE_MAX, STORE_SAMPLES, &news->profile));
    session->showing = chore_done(start);
    return NULL;
}

static msprint_error *follow_on_screen(struct job *job, struct session *session)
{
    msprint_profile *first;
    TRY(watcher_copy(&session->watcher, SIZE_MAX, STORE_SAMPLES, &first));
    return screen_watch(job, first, &(struct live_source){poll_watcher, session});
}

/* The screen needs a snapshot to show, so until there is one it is lines that tell of the wait. */
static msprint_error *follow(struct job *job, struct session *session, bool has_screen)
{
    const struct watcher *watcher = &session->watcher;
    struct buffer command = {0};
    target_describe(watcher->target.pid, &command);
    struct answer answer = job_answer(job);
    table_paragraph(&answer.style, TONE_STRONG, job->out, "Watching process %ld%s%s",
                    (long)watcher->target.pid, command.length ? ": " : "", buffer_string(&command));
    buffer_deinit(&command);
    TRY(writer_flush(job->out));
    for (uint64_t start = process_clock(); !is_told_to_stop();) {
        enum watcher_state before = watcher->state;
        bool has_snapshot;
        TRY(update(session, &has_snapshot));
        if (has_snapshot && has_screen)
            return follow_on_screen(job, session);
        if (has_snapshot || (watcher->state != before && watcher->state != WATCHER_ENDED))
            TRY(write_line(job, watcher, has_snapshot, start));
        if (watcher->state == WATCHER_ENDED)
            break;
        struct pollfd fds[2] = {{.fd = watcher->request.fd, .events = POLLIN}};
        signals_wait(fds, watcher->request.vgdb ? 1 : 0, watcher_timeout_ms(watcher));
    }
    return NULL;
}

/* Sets the path to where the series is, or leaves it empty. */
static msprint_error *save(struct job *job, const struct session *session, struct path *path)
{
    msprint_profile *series;
    TRY(watcher_copy(&session->watcher, SIZE_MAX, STORE_NODES, &series));
    struct saved saved = {.profile = series};
    *path = path_format("%s", session->output);
    msprint_error *error = saving_write(saved, session->output);
    if (error)
        error =
            saving_rescue(job, error, saved,
                          path_format("massif.out.%ld", (long)session->watcher.target.pid).string,
                          &(struct path){""}, path);
    if (!error && *path->string)
        (void)unlink(session->partial.string);
    profile_destroy(series);
    job->has_answer = true;
    return error;
}

static msprint_error *conclude(struct job *job, const struct session *session, const char *path)
{
    const struct watcher *watcher = &session->watcher;
    const char *output = session->output;
    struct answer answer = job_answer(job);
    answer.is_part = true;
    writer_byte(job->out, '\n');
    if (watcher->state == WATCHER_ENDED)
        table_paragraph(&answer.style, TONE_PLAIN, job->out, "The program has ended%s.",
                        target_has_ended(watcher->target.pid)
                            ? ""
                            : ": its process called exec, and now runs another");
    if (!watcher->count) {
        table_paragraph(&answer.style, TONE_STRONG, job->out, "No snapshot was taken.");
        return output ? warnings_add(&job->warnings, output, "there was nothing to save") : NULL;
    }
    struct selection *selection;
    msprint_profile *profile;
    bool grows;
    TRY(watcher_copy(watcher, SIZE_MAX, STORE_SAMPLES, &profile));
    TRY(job_adopt(job, profile, NULL, &selection));
    TRY(saving_tell_growth(job, selection, &answer, &grows));
    if (*path) {
        writer_byte(job->out, '\n');
        saving_tell_next(&answer, path, "top --stacks --at=last");
    }
    return job_warn(job);
}

static msprint_error *run(struct job *job)
{
    const struct watch_settings *own = settings_of(job->settings, &own_options);
    struct watcher_request request = own->request;
    request.interval = request.interval ? request.interval : USUAL_INTERVAL;
    TRY(parse_pid(job->settings, &request.pid));
    if (own->output)
        TRY(saving_probe(own->output));
    struct session session = {.output = own->output};
    struct path path = {""};
    msprint_error *error = watcher_init(&session.watcher, &request);
    error = error ? error : signals_catch();
    if (!error) {
        /* If the lines' reader goes away, vgdb must still end its talk, and the series be saved. */
        (void)signal(SIGPIPE, SIG_IGN);
        error = follow(job, &session, !own->wants_lines && screen_is_available());
        signals_ignore_terminal();
    }
    watcher_stop(&session.watcher);
    if (own->output && session.watcher.count)
        error = error_first(error, save(job, &session, &path));
    error = error ? error : conclude(job, &session, path.string);
    watcher_deinit(&session.watcher);
    signals_release();
    return error;
}

const struct command command_watch = {
    .name = "watch",
    .groups = {&own_options, &options_sources, &options_table, &options_owners, &options_help},
    .most_files = 1,
    .needs_no_file = true,
    .operands = "[PID]",
    .question = "what grows in a process under Massif, now?",
    .details = "Takes snapshots through vgdb until Ctrl-C or the process's end, and then prints\n"
               "what grew. With no PID, it takes the only such process. Start that with\n"
               "'valgrind --tool=massif --vgdb-poll=10', so that it answers while nearly idle.\n",
    .examples = "  msprint watch --interval=10 -o server.massif 1234\n",
    .run = run,
};
