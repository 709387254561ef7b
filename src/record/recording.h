/*
 * One run of a program under Valgrind, from its start until it and all that it started have ended.
 * Meanwhile signals are passed on and checkpoints taken. The files are left in a private folder.
 */
#ifndef RECORD_RECORDING_H
#define RECORD_RECORDING_H

#include "record/checkpoints.h"
#include "record/logs.h"
#include "record/subreaper.h"
#include "record/valgrind.h"

struct recording_request {
    struct valgrind_request valgrind;
    uint64_t checkpoint_interval; /* milliseconds; 0 for none */
    bool wakes;                   /* wake a blocked process for its checkpoint */
    bool needs_only_stacks;       /* which Massif sees in a static program too */
    bool wants_all;               /* no process is left out by wants */
    /* Called once, if the program has ended and processes that it started go on. */
    void (*on_lingering)(const struct target_list *processes);
    /* Called when a process has a new checkpoint, which has this peak. */
    void (*on_checkpoint)(void *context, pid_t pid, uint64_t peak);
    /* Whether the user asks about the processes that run this command. */
    bool (*wants)(void *context, struct text command);
    void *context;
};

/* Must not move. Start from {0}. */
struct recording {
    const struct recording_request *request;
    struct folder folder;
    struct valgrind_command command;
    struct path vgdb; /* empty if no checkpoints are taken */
    struct subreaper subreaper;
    struct checkpoints checkpoints;
    struct logs logs;           /* once all have ended */
    struct target_list running; /* when last looked for */
    uint64_t looked_at;
    uint64_t program_ended_at;
    struct relayed_signal ending_signal; /* still to be sent to the processes left running */
    unsigned endings_since_program;
    bool told_of_lingering;
};

/* Deinit it even after a failure. */
msprint_error *recording_run(struct recording *recording, const struct recording_request *request);
/* Removes the folder. Until then Ctrl-C is ignored, so that a second one loses nothing. */
void recording_deinit(struct recording *recording);

/* As a shell gives it: the program's exit status, or 128 and the number of its fatal signal. */
int recording_status(const struct recording *recording);

#endif
