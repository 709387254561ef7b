/*
 * One vgdb request is open at a time. Each answer is a file of one snapshot, which is added to a
 * pile, where all share their frames. A table says which of the pile's are still in the series, and
 * the pile is rebuilt only once half of it is not. So a snapshot costs the same however many came
 * before it.
 */
#include "record/watcher.h"

#include "base/number.h"
#include "parse/load.h"
#include "record/assemble.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

/* Milliseconds. */
enum { TICK = 100, TIME_TO_SEEM_IDLE = 1000, TIME_TO_START = 10000 };
/* Requests fail for a moment while a process starts or ends. */
enum { TIME_TO_GIVE_UP = 5000 };

static msprint_error *find_targets(const struct watcher_request *wanted, struct target_list *list)
{
    target_list_deinit(list);
    if (wanted->prefix)
        TRY(target_list_add(list, wanted->prefix));
    else if (wanted->pid)
        TRY(target_list_add_beside(list, wanted->pid));
    if (!wanted->prefix && !list->count)
        TRY(target_list_add_usual(list));
    target_list_keep(list, wanted->pid, "massif");
    return NULL;
}

static msprint_error *append_choices(msprint_error *error, const struct target_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        struct buffer command = {0};
        target_describe(list->targets[i].pid, &command);
        error = error_append(error, "%s %ld%s%s%s", i ? "," : "", (long)list->targets[i].pid,
                             command.length ? " (" : "", buffer_string(&command),
                             command.length ? ")" : "");
        buffer_deinit(&command);
    }
    return error;
}

static msprint_error *refuse_absence(pid_t pid)
{
    static const char advice[] = "start it with 'valgrind --tool=massif --vgdb-poll=10', and if "
                                 "that was given --vgdb-prefix or another TMPDIR, give it here too";
    if (!pid)
        return error_create(ERROR_REFUSED, "no process runs under Massif; %s", advice);
    if (target_has_ended(pid))
        return error_create(ERROR_REFUSED, "there is no process %ld", (long)pid);
    return error_create(ERROR_REFUSED, "process %ld cannot be reached under Massif; %s", (long)pid,
                        advice);
}

static msprint_error *choose_target(struct watcher *watcher, struct target_list *list)
{
    pid_t pid = watcher->wanted.pid;
    uint64_t start = process_clock();
    TRY(find_targets(&watcher->wanted, list));
    /* After `valgrind ... &`, it takes a moment to become Massif, and longer to make its FIFOs. */
    while (pid && !list->count && !target_has_ended(pid) &&
           process_clock() - start < (target_runs(pid, "massif") ? TIME_TO_START : 10 * TICK)) {
        usleep(TICK * 1000);
        TRY(find_targets(&watcher->wanted, list));
    }
    /* The id may be that of `msprint run` or a script, with Massif running in a descendant. */
    if (!list->count && pid && !target_has_ended(pid)) {
        TRY(find_targets(&(struct watcher_request){.prefix = watcher->wanted.prefix}, list));
        if (list->count)
            return append_choices(
                error_create(ERROR_REFUSED,
                             "process %ld cannot be reached under Massif; these can:", (long)pid),
                list);
    }
    if (!list->count)
        return refuse_absence(pid);
    if (!pid && list->count > 1)
        return append_choices(
            error_create(ERROR_REFUSED, "%zu processes run under Massif; name one:", list->count),
            list);
    watcher->target = target_list_take(list, 0);
    return NULL;
}

msprint_error *watcher_init(struct watcher *watcher, const struct watcher_request *request)
{
    watcher->wanted = *request;
    TRY(process_find("vgdb", &watcher->vgdb));
    struct target_list list = {0};
    msprint_error *error = choose_target(watcher, &list);
    target_list_deinit(&list);
    TRY(error);
    struct path fifo = target_fifo(&watcher->target);
    struct stat status;
    if (stat(fifo.string, &status) != 0 || access(fifo.string, W_OK) != 0)
        return error_in_file(error_system(errno, "cannot reach the process"), fifo.string);
    TRY(vgdb_admit(&watcher->target));
    TRY(folder_create(&watcher->folder));
    /* The process writes the snapshots itself, and under root it may belong to another user. */
    if (status.st_uid != geteuid())
        (void)!chown(watcher->folder.path.string, status.st_uid, (gid_t)-1);
    return NULL;
}

size_t watcher_snapshot_to_drop(const struct snapshot *table, size_t count)
{
    const struct snapshot *peak = snapshots_peak(table, count);
    size_t least = 0;
    for (size_t i = 1; i + 1 < count; i++)
        if (&table[i] != peak && (!least || table[i + 1].time - table[i - 1].time <
                                                table[least + 1].time - table[least - 1].time))
            least = i;
    return least;
}

/* Starts a splice with the newest snapshots of the series. Deinit it even after a failure. */
static msprint_error *copy_newest(const struct watcher *watcher, size_t most, unsigned forms,
                                  struct splice *copy)
{
    const msprint_profile *pile = watcher->pile.collector.profile;
    struct collector_plan plan = store_plan(NULL);
    plan.keeps = forms;
    TRY(splice_init(copy, plan, profile_name(pile), pile));
    splice_from(copy, pile);
    for (size_t i = watcher->count - (size_t)number_min(most, watcher->count); i < watcher->count;
         i++)
        TRY(splice_add(copy, (size_t)watcher->series[i].number));
    return NULL;
}

msprint_error *watcher_copy(const struct watcher *watcher, size_t most, unsigned forms,
                            msprint_profile **profile)
{
    struct splice copy;
    msprint_error *error = copy_newest(watcher, most, forms, &copy);
    error = error ? error : splice_finish(&copy, profile);
    splice_deinit(&copy);
    return error;
}

static msprint_error *rebuild_pile(struct watcher *watcher)
{
    struct splice smaller;
    msprint_error *error = copy_newest(watcher, SIZE_MAX, STORE_NODES, &smaller);
    splice_deinit(error ? &smaller : &watcher->pile);
    TRY(error);
    watcher->pile = smaller;
    for (size_t i = 0; i < watcher->count; i++)
        watcher->series[i].number = i;
    return NULL;
}

msprint_error *watcher_add(struct watcher *watcher, const msprint_profile *newest)
{
    struct snapshot *series = watcher->series;
    if (!watcher->count) {
        struct collector_plan plan = store_plan(NULL);
        plan.keeps = STORE_NODES;
        TRY(splice_init(&watcher->pile, plan,
                        path_format("process %ld", (long)watcher->target.pid).string, newest));
    }
    if (collector_count(&watcher->pile.collector) == (size_t)2 * WATCHER_MOST_SNAPSHOTS)
        TRY(rebuild_pile(watcher));
    splice_from(&watcher->pile, newest);
    TRY(splice_add(&watcher->pile, 0));
    if (watcher->count == WATCHER_MOST_SNAPSHOTS) {
        size_t dropped = watcher_snapshot_to_drop(series, watcher->count--);
        memmove(series + dropped, series + dropped + 1,
                (watcher->count - dropped) * sizeof *series);
    }
    series[watcher->count] = newest->snapshots[0];
    series[watcher->count++].number = collector_count(&watcher->pile.collector) - 1;
    return NULL;
}

/* After an exec that Valgrind follows, the same process runs another program. */
static bool continues(const struct watcher *watcher, const msprint_profile *newest)
{
    return !watcher->count || (!splice_mismatch(watcher->pile.collector.profile, newest) &&
                               newest->snapshots->time >= watcher->series[watcher->count - 1].time);
}

static struct path snapshot_file(const struct watcher *watcher)
{
    return folder_file(&watcher->folder, "snapshot", watcher->target.pid);
}

static msprint_error *tolerate(struct watcher *watcher, msprint_error *error)
{
    uint64_t now = process_clock();
    watcher->failing_since = watcher->failing_since ? watcher->failing_since : now;
    if (now - watcher->failing_since >= TIME_TO_GIVE_UP && !target_has_ended(watcher->target.pid))
        return error;
    error_destroy(error);
    return NULL;
}

static msprint_error *take_snapshot(struct watcher *watcher, bool *has_snapshot)
{
    msprint_profile *newest;
    msprint_error *error = load_profile(snapshot_file(watcher).string,
                                        &(struct read_options){.plan = store_plan(NULL)}, &newest);
    if (error)
        return tolerate(watcher,
                        error_append(error,
                                     "; process %ld answers, but cannot write its "
                                     "snapshot: set TMPDIR to a directory that it can reach",
                                     (long)watcher->target.pid));
    watcher->failing_since = 0;
    error = assemble_tidy_header(&newest->header);
    newest->provenance.is_sampled = true;
    *has_snapshot = !error && continues(watcher, newest);
    watcher->state = *has_snapshot ? WATCHER_LIVE : WATCHER_ENDED;
    if (*has_snapshot)
        error = watcher_add(watcher, newest);
    profile_destroy(newest);
    return error;
}

static msprint_error *poll_request(struct watcher *watcher, bool *has_snapshot)
{
    enum vgdb_result result = vgdb_update(&watcher->request, &watcher->target);
    uint64_t now = process_clock();
    if (result == VGDB_OPEN) {
        if (!watcher->request.answered_at && now - watcher->request.asked_at >= TIME_TO_SEEM_IDLE)
            watcher->state = WATCHER_IDLE;
        return NULL;
    }
    /* Let the process run for at least as long as the snapshot stopped it. */
    uint64_t answered_at = watcher->request.answered_at ? watcher->request.answered_at : now;
    watcher->due = number_max(answered_at + watcher->wanted.interval, now + (now - answered_at));
    if (result == VGDB_DONE)
        return take_snapshot(watcher, has_snapshot);
    struct text said = text_trim(text_of(watcher->request.said));
    if (!text_contains(said, TEXT("acquire lock")))
        return tolerate(watcher,
                        error_create(ERROR_SYSTEM, "vgdb keeps failing: %.*s", TEXT_ARGS(said)));
    watcher->state = WATCHER_BUSY;
    return NULL;
}

msprint_error *watcher_update(struct watcher *watcher, bool *has_snapshot)
{
    *has_snapshot = false;
    if (watcher->request.vgdb)
        TRY(poll_request(watcher, has_snapshot));
    if (!target_runs(watcher->target.pid, "massif"))
        watcher->state = WATCHER_ENDED;
    if (watcher->state == WATCHER_ENDED || watcher->request.vgdb || process_clock() < watcher->due)
        return NULL;
    struct path file = snapshot_file(watcher);
    return vgdb_ask(&watcher->request, &(struct vgdb_question){.vgdb = watcher->vgdb.string,
                                                               .target = &watcher->target,
                                                               .snapshot = file.string,
                                                               .wakes = watcher->wanted.wakes});
}

int watcher_timeout_ms(const struct watcher *watcher)
{
    uint64_t now = process_clock();
    return watcher->request.vgdb ? TICK
                                 : (int)number_min(TICK, number_max(watcher->due, now) - now);
}

void watcher_stop(struct watcher *watcher)
{
    (void)vgdb_close(&watcher->request, &watcher->target);
    folder_destroy(&watcher->folder, false);
}

void watcher_deinit(struct watcher *watcher)
{
    watcher_stop(watcher);
    target_deinit(&watcher->target);
    splice_deinit(&watcher->pile);
}
