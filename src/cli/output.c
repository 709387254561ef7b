#include "cli/output.h"

#include "cli/progress.h"
#include "model/frame.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *_Atomic unfinished_path;

static void remove_unfinished(int signal_number)
{
    const char *path = unfinished_path;
    if (path)
        unlink(path);
    (void)raise(signal_number);
}

static int create_unfinished(char *path)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM};
    struct sigaction action = {.sa_handler = remove_unfinished, .sa_flags = (int)SA_RESETHAND};
    sigset_t before;
    sigfillset(&action.sa_mask);
    sigprocmask(SIG_BLOCK, &action.sa_mask, &before);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        struct sigaction inherited;
        if (sigaction(endings[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(endings[i], &action, NULL);
    }
    int fd = mkostemp(path, O_CLOEXEC);
    unfinished_path = fd < 0 ? NULL : path;
    sigprocmask(SIG_SETMASK, &before, NULL);
    return fd;
}

static msprint_error *write_error(const struct output *output, int errno_value)
{
    return error_in_file(error_system(errno_value, "cannot write"), output->name);
}

static msprint_error *drain(void *context, const char *bytes, size_t count)
{
    const struct output *output = context;
    progress_end();
    int failure = write_fully(output->fd, bytes, count);
    return failure ? write_error(output, failure) : NULL;
}

bool output_is_standard(const struct settings *settings)
{
    return !settings->output || strcmp(settings->output, "-") == 0;
}

msprint_error *output_spare(const struct settings *settings, const char *input)
{
    struct stat in;
    struct stat out;
    if (!input || output_is_standard(settings) || stat(settings->output, &out) != 0 ||
        (strcmp(input, "-") == 0 ? fstat(STDIN_FILENO, &in) : stat(input, &in)) != 0 ||
        !S_ISREG(out.st_mode) || in.st_dev != out.st_dev || in.st_ino != out.st_ino)
        return NULL;
    return error_in_file(error_create(ERROR_REFUSED, "this is an input too; give -o another name"),
                         settings->output);
}

/* As /dev/stdout does. If that is redirected to a log, the log must not be replaced. */
static int standard_stream_at(const struct stat *file)
{
    struct stat stream;
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
        if (fstat(fd, &stream) == 0 && stream.st_dev == file->st_dev &&
            stream.st_ino == file->st_ino)
            return fd;
    return -1;
}

static mode_t new_file_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static msprint_error *open_file(struct output *output, const char *path)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    output->name = path;
    int standard = exists ? standard_stream_at(&status) : -1;
    if (standard >= 0 || (exists && !S_ISREG(status.st_mode))) {
        output->fd = standard >= 0 ? dup(standard) : open(path, O_WRONLY | O_CLOEXEC);
        return output->fd < 0 ? write_error(output, errno) : NULL;
    }
    /* A link to a file stays a link: it is the file that is replaced. */
    output->final_path = exists ? realpath(path, NULL) : strdup(path);
    if (!output->final_path)
        return write_error(output, errno);
    struct text whole = text_of(output->final_path);
    buffer_format(&output->temporary_path, "%.*s.msprint.XXXXXX",
                  TEXT_ARGS(text_upto(whole, whole.length - path_base_name(whole).length)));
    TRY(buffer_check(&output->temporary_path));
    output->fd = create_unfinished(output->temporary_path.data);
    if (output->fd < 0)
        return write_error(output, errno);
    (void)fchmod(output->fd, exists ? status.st_mode & 0777 : new_file_mode());
    return NULL;
}

msprint_error *output_open(struct output *output, const char *path)
{
    *output = (struct output){.writer = &output->file, .name = "standard output", .fd = -1};
    /* Past a limit on file size, a write should fail like any other, not kill us. */
    (void)signal(SIGXFSZ, SIG_IGN);
    TRY(writer_init(&output->file, WRITER_CAPACITY, drain, output));
    if (!path || strcmp(path, "-") == 0) {
        output->fd = STDOUT_FILENO;
        return fcntl(output->fd, F_GETFD) < 0 ? write_error(output, errno) : NULL;
    }
    TRY(open_file(output, path));
    if (!text_ends(text_of(path), TEXT(".gz")))
        return NULL;
    TRY(deflater_init(&output->deflater, &output->file));
    output->writer = &output->deflater.writer;
    return NULL;
}

msprint_error *output_close(struct output *output, bool keep)
{
    if (output->writer != &output->file)
        deflater_finish(&output->deflater);
    msprint_error *error = keep ? writer_flush(&output->file) : NULL;
    if (output->fd >= 0 && close(output->fd) != 0 && keep && !error)
        error = write_error(output, errno);
    if (unfinished_path) {
        if (keep && !error && rename(unfinished_path, output->final_path) != 0)
            error = write_error(output, errno);
        if (error || !keep)
            unlink(unfinished_path);
        unfinished_path = NULL;
    }
    writer_deinit(&output->file);
    buffer_deinit(&output->temporary_path);
    free(output->final_path);
    return error;
}
