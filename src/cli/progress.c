#include "cli/progress.h"

#include "base/number.h"
#include "record/process.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { FIRST_DELAY_MS = 500, REDRAW_MS = 100, BAR_WIDTH = 20 };

static struct {
    _Atomic uint64_t bytes_expected, bytes_read;
    _Atomic uint64_t next_draw_ms;
    atomic_size_t files_done;
    size_t file_count;
    atomic_bool is_drawn;
} bar;

static void draw(void)
{
    uint64_t done = bar.file_count > 1 ? bar.files_done : bar.bytes_read;
    uint64_t all = bar.file_count > 1 ? bar.file_count : bar.bytes_expected;
    struct numeral size = number_size(bar.bytes_read);
    bar.is_drawn = true;
    if (!all) {
        (void)fprintf(stderr, "\rreading: %s\033[K", size.string);
        return;
    }
    int percent = done < all ? (int)(100 * (double)done / (double)all) : 100;
    (void)fprintf(stderr, "\rreading [%-*.*s] %3d%% %s\033[K", BAR_WIDTH, percent * BAR_WIDTH / 100,
                  "####################", percent, size.string);
}

static void expect(struct progress *progress, uint64_t bytes)
{
    (void)progress;
    bar.bytes_expected += bytes;
}

static void advance(struct progress *progress, size_t bytes)
{
    (void)progress;
    bar.bytes_read += bytes;
    uint64_t now = process_clock();
    uint64_t due = bar.next_draw_ms;
    if (now >= due && atomic_compare_exchange_strong(&bar.next_draw_ms, &due, now + REDRAW_MS))
        draw();
}

static void expect_files(struct progress *progress, size_t count)
{
    (void)progress;
    bar.file_count = count;
    bar.files_done = 0;
}

static void end_file(struct progress *progress)
{
    (void)progress;
    bar.files_done++;
}

struct progress *progress_begin(void)
{
    static struct progress listener = {expect, advance, expect_files, end_file};
    const char *terminal = getenv("TERM");
    if (!isatty(STDERR_FILENO) || (terminal && strcmp(terminal, "dumb") == 0))
        return NULL;
    bar.next_draw_ms = process_clock() + FIRST_DELAY_MS;
    return &listener;
}

void progress_end(void)
{
    if (atomic_exchange(&bar.is_drawn, false))
        (void)fputs("\r\033[K", stderr);
}
