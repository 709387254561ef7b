/* Follows a process that runs under Massif, and builds a profile of its snapshots as they come. */
#ifndef RECORD_WATCHER_H
#define RECORD_WATCHER_H

#include "model/splice.h"
#include "record/folder.h"
#include "record/vgdb.h"

/* As many as Massif itself keeps at most. Past them, each new snapshot displaces another. */
enum { WATCHER_MOST_SNAPSHOTS = 1000 };

struct watcher_request {
    pid_t pid;          /* 0 for the only one */
    const char *prefix; /* of its FIFOs; NULL to look in the usual places */
    uint64_t interval;  /* milliseconds */
    bool wakes;
};

enum watcher_state {
    WATCHER_LIVE,
    WATCHER_IDLE, /* it has not answered for a while */
    WATCHER_BUSY, /* another vgdb has it */
    WATCHER_ENDED,
};

/* Start from {0}. */
struct watcher {
    enum watcher_state state;
    size_t count; /* of the snapshots in the series */
    struct target target;
    struct vgdb_request request;

    struct watcher_request wanted;
    struct path vgdb;
    struct folder folder;
    struct splice pile;
    struct snapshot series[WATCHER_MOST_SNAPSHOTS]; /* each numbered by its place in the pile */
    uint64_t due;                                   /* by process_clock */
    uint64_t failing_since;                         /* likewise; 0 after a snapshot */
};

/* Finds the process. Deinit the watcher even after a failure. */
msprint_error *watcher_init(struct watcher *watcher, const struct watcher_request *request);
/* Does what is due, without waiting for the process. Sets whether a snapshot has come. */
msprint_error *watcher_update(struct watcher *watcher, bool *has_snapshot);
/* Milliseconds until the next update is due, unless vgdb answers sooner. */
int watcher_timeout_ms(const struct watcher *watcher);
/* Adds a profile's one snapshot to the series, as watcher_update does. */
msprint_error *watcher_add(struct watcher *watcher, const msprint_profile *newest);
/*
 * The newest snapshots of a series that has some, as a profile that the caller destroys. Its trees
 * are in these forms: see enum store_form.
 */
msprint_error *watcher_copy(const struct watcher *watcher, size_t most, unsigned forms,
                            msprint_profile **profile);
/* Lets go of the process. The series stays. */
void watcher_stop(struct watcher *watcher);
void watcher_deinit(struct watcher *watcher);

/*
 * Chooses the snapshot whose removal leaves the smallest gap in time: never the first, the last or
 * the peak. The table must be sorted by time, and have more than three rows.
 */
size_t watcher_snapshot_to_drop(const struct snapshot *table, size_t count);

#endif
