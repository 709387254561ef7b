#include "record/recording.h"

#include "base/number.h"
#include "record/relabel.h"
#include "record/signals.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

/* Milliseconds. */
enum { TICK = 100, TIME_TO_LINGER = 2000 };

/* Those that vgdb can reach. Running out of memory here only delays a checkpoint. */
static void find_running(struct recording *recording)
{
    struct target_list *list = &recording->running;
    target_list_deinit(list);
    error_destroy(target_list_add(list, recording->command.vgdb_prefix));
    target_list_keep(list,
                     recording->command.shares_prefix ? recording->subreaper.report.program : 0,
                     valgrind_tool_name(recording->request->valgrind.tool));
}

static void pass_on(pid_t pid, struct relayed_signal relayed)
{
    if (!relayed.reached_group || getpgid(pid) != getpgrp())
        (void)kill(pid, relayed.number);
}

static void signal_leftovers(struct recording *recording, struct relayed_signal relayed)
{
    find_running(recording);
    for (size_t i = 0; i < recording->running.count; i++)
        pass_on(recording->running.targets[i].pid, relayed);
}

static void forward_signal(struct recording *recording, struct relayed_signal relayed)
{
    const struct subreaper_report *report = &recording->subreaper.report;
    bool is_ending = signal_is_ending(relayed.number);
    if (report->program_ended) {
        recording->endings_since_program += is_ending;
        signal_leftovers(recording, relayed);
        return;
    }
    pass_on(report->program, relayed);
    if (is_ending)
        recording->ending_signal = relayed;
}

static void take_news(struct recording *recording)
{
    struct subreaper *subreaper = &recording->subreaper;
    while (subreaper_read(subreaper))
        if (subreaper->report.signal.number)
            forward_signal(recording, subreaper->report.signal);
    for (int number; (number = signals_take());)
        if (subreaper->pid)
            subreaper_ask(subreaper, number);
        else
            forward_signal(recording, (struct relayed_signal){.number = number});
}

static void handle_leftovers(struct recording *recording)
{
    if (!recording->program_ended_at)
        recording->program_ended_at = process_clock();
    /* A wrapper script that dies of a signal does not pass it on. */
    if (recording->ending_signal.number)
        signal_leftovers(recording, recording->ending_signal);
    recording->ending_signal.number = 0;
    if (recording->told_of_lingering ||
        process_clock() < recording->program_ended_at + TIME_TO_LINGER)
        return;
    recording->told_of_lingering = true;
    find_running(recording);
    recording->request->on_lingering(&recording->running);
}

static void take_checkpoints(struct recording *recording)
{
    /* The folder of a large build holds thousands of files, so it is not listed at each tick. */
    uint64_t pause = number_min(recording->checkpoints.interval, 1000) / 2;
    if (process_clock() >= recording->looked_at + pause) {
        recording->looked_at = process_clock();
        find_running(recording);
        for (size_t i = 0; i < recording->running.count; i++)
            error_destroy(
                checkpoints_follow(&recording->checkpoints, &recording->running.targets[i]));
    }
    checkpoints_update(&recording->checkpoints);
}

static bool has_ended(struct recording *recording)
{
    /* After the program ends, a first Ctrl-C or kill goes to its leftovers. A second stops us. */
    if (recording->endings_since_program > 1)
        return true;
    if (recording->subreaper.pid)
        return false;
    /* Where the subreaper cannot adopt orphans, we find them by their FIFOs. */
    find_running(recording);
    return !recording->running.count;
}

static void wait_for_the_end(struct recording *recording)
{
    for (;;) {
        take_news(recording);
        if (has_ended(recording))
            return;
        if (recording->subreaper.report.program_ended)
            handle_leftovers(recording);
        if (*recording->vgdb.string)
            take_checkpoints(recording);
        struct pollfd fds[CHECKPOINTS_MOST_PROCESSES + 2];
        size_t count = checkpoints_fds(&recording->checkpoints, fds);
        fds[count++] = (struct pollfd){.fd = recording->subreaper.fd, .events = POLLIN};
        signals_wait(fds, count, TICK);
    }
}

msprint_error *recording_run(struct recording *recording, const struct recording_request *request)
{
    recording->request = request;
    TRY(valgrind_check(&request->valgrind));
    TRY(signals_catch());
    TRY(folder_create(&recording->folder));
    TRY(valgrind_command_init(&recording->command, &request->valgrind, &recording->folder));
    if (request->checkpoint_interval && request->valgrind.tool == TOOL_MASSIF)
        TRY(error_append(process_find("vgdb", &recording->vgdb), ", or give --checkpoint=0"));
    recording->checkpoints = (struct checkpoints){.folder = &recording->folder,
                                                  .vgdb = recording->vgdb.string,
                                                  .interval = request->checkpoint_interval,
                                                  .wakes = request->wakes,
                                                  .on_kept = request->on_checkpoint,
                                                  .context = request->context};
    TRY(subreaper_start(&recording->subreaper, recording->command.valgrind.string,
                        (char *const *)recording->command.words, &recording->folder));
    wait_for_the_end(recording);
    signals_ignore_terminal();
    checkpoints_deinit(&recording->checkpoints);
    if (!recording->subreaper.report.program_ended)
        return error_create(ERROR_SYSTEM, "the process that waited for the program was killed");
    TRY(logs_read(&recording->logs, &recording->folder));
    IF_DW(relabel_folder(&recording->folder, &recording->logs.objects));
    return NULL;
}

void recording_deinit(struct recording *recording)
{
    bool is_in_use = recording->subreaper.pid != 0;
    subreaper_deinit(&recording->subreaper);
    logs_deinit(&recording->logs);
    target_list_deinit(&recording->running);
    valgrind_command_deinit(&recording->command);
    folder_destroy(&recording->folder, is_in_use);
    signals_release();
}

int recording_status(const struct recording *recording)
{
    int status = recording->subreaper.report.wait_status;
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}
