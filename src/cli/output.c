#include "cli/output.h"

#include "cli/progress.h"
#include "input/directory.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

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

static bool names_standard_output(const char *path)
{
    return !path || strcmp(path, "-") == 0;
}

bool output_is_standard(const struct settings *settings)
{
    return names_standard_output(settings->output);
}

msprint_error *output_spare(const char *output, const char *input)
{
    struct stat in;
    struct stat out;
    if (!input || names_standard_output(output) || stat(output, &out) != 0 ||
        (strcmp(input, "-") == 0 ? fstat(STDIN_FILENO, &in) : stat(input, &in)) != 0 ||
        !S_ISREG(out.st_mode) || !files_are_same(&in, &out))
        return NULL;
    return error_in_file(error_create(ERROR_REFUSED, "this is an input too; give -o another name"),
                         output);
}

/* Finds the standard stream that is this file, if any: -o /dev/stdout must not replace a log. */
static int standard_stream_at(const struct stat *file)
{
    struct stat stream;
    for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
        if (fstat(fd, &stream) == 0 && files_are_same(&stream, file))
            return fd;
    return -1;
}

/* Opens the file as the shell's > would, without truncating it, so that the same cases fail. */
static msprint_error *open_file(struct output *output, const char *path)
{
    struct stat status;
    output->name = path;
    int standard = stat(path, &status) == 0 ? standard_stream_at(&status) : -1;
    int fd = standard >= 0 ? fcntl(standard, F_DUPFD_CLOEXEC, 0)
                           : open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
    if (fd < 0 && errno != ENOENT)
        return write_error(output, errno);
    if (fd >= 0 && (standard >= 0 || fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))) {
        output->fd = fd;
        return NULL;
    }
    int failure = atomic_file_begin(&output->atomic, path, fd);
    output->fd = output->atomic.fd;
    return failure ? write_error(output, failure) : NULL;
}

msprint_error *output_open(struct output *output, const char *path)
{
    *output = (struct output){
        .writer = &output->file, .name = "standard output", .fd = -1, .atomic = ATOMIC_FILE_NONE};
    /* Past a limit on file size, a write should fail like any other, not kill us. */
    (void)signal(SIGXFSZ, SIG_IGN);
    TRY(writer_init(&output->file, WRITER_CAPACITY, drain, output));
    if (names_standard_output(path)) {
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
    int failure = 0;
    if (output->atomic.fd >= 0)
        failure = keep && !error ? atomic_file_publish(&output->atomic) : 0;
    else if (output->fd >= 0 && close(output->fd) != 0)
        failure = errno;
    if (failure && keep && !error)
        error = write_error(output, failure);
    writer_deinit(&output->file);
    atomic_file_deinit(&output->atomic);
    return error;
}
