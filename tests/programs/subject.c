/*
 * A subject for `run` and `watch`; its arguments are steps, taken in order. Only the functions
 * keep, spike and leak allocate, and nothing uses stdio, so every figure is known.
 */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/epoll.h>
#else
#include <poll.h>
#endif

enum { LEAK = 10000, NAP_MILLISECONDS = 10, LONGEST_LIFE = 600, STATUS_INTERRUPTED = 70 };

void *volatile sink;

static void keep(size_t bytes)
{
    sink = malloc(bytes);
}

static void spike(size_t bytes)
{
    sink = malloc(bytes);
    free(sink);
}

static void leak(void)
{
    sink = malloc(LEAK);
}

static void own_allocator(size_t bytes)
{
    sink = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    memset(sink, 1, bytes);
}

/* Writes the process's number to a file, which appears whole. */
static void announce(const char *name)
{
    char digits[16];
    char *first = digits + sizeof digits;
    for (pid_t rest = getpid(); rest; rest /= 10)
        *--first = (char)('0' + rest % 10);
    int fd = open("announcing", O_WRONLY | O_CREAT | O_TRUNC, 0666);
    if (write(fd, first, (size_t)(digits + sizeof digits - first)) < 0 || close(fd) != 0 ||
        link("announcing", name) != 0 || unlink("announcing") != 0)
        abort();
}

/* Blocks until a FIFO is written to. Like much real code, it takes EINTR for a failure. */
static void idle(const char *fifo, const char *announcement)
{
    int fd = open(fifo, O_RDWR);
#ifdef __linux__
    struct epoll_event event = {.events = EPOLLIN};
    int poller = epoll_create1(0);
    epoll_ctl(poller, EPOLL_CTL_ADD, fd, &event);
    announce(announcement);
    int ready = epoll_wait(poller, &event, 1, -1);
#else
    announce(announcement);
    int ready = poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, -1);
#endif
    if (ready < 0 && errno == EINTR)
        _exit(STATUS_INTERRUPTED);
}

static void serve(const char *stop_file, int leaks)
{
    while (access(stop_file, F_OK) != 0) {
        if (leaks)
            leak();
        usleep(NAP_MILLISECONDS * 1000);
    }
}

static void exit_with_signal(int number)
{
    _exit(number);
}

static void take_step(const char *step, const char *value)
{
    size_t number = strtoul(value, NULL, 10);
    if (strcmp(step, "keep") == 0)
        keep(number);
    else if (strcmp(step, "spike") == 0)
        spike(number);
    else if (strcmp(step, "leak") == 0)
        while (number--)
            leak();
    else if (strcmp(step, "map") == 0)
        own_allocator(number);
    else if (strcmp(step, "announce") == 0)
        announce(value);
    else if (strcmp(step, "idle") == 0)
        idle(value, "idling");
    else if (strcmp(step, "leak-until") == 0 || strcmp(step, "wait-until") == 0)
        serve(value, *step == 'l');
    else if (strcmp(step, "catch") == 0)
        (void)signal((int)number, exit_with_signal);
    else if (strcmp(step, "crash") == 0)
        *(volatile char *)number = 0; // NOLINT(*-no-int-to-ptr,clang-analyzer-core.*)
    else if (strcmp(step, "become") == 0 && seteuid((uid_t)number) != 0)
        abort();
    else if (strcmp(step, "exec") == 0)
        execl("./subject", "./subject", "keep", "1234", "wait-until", value, (char *)NULL);
    else if (strcmp(step, "exit") == 0)
        _exit((int)number);
    else if (strcmp(step, "worker") == 0 && fork() == 0)
        keep(number), _exit(0);
    else if (strcmp(step, "detach") == 0 && (fork() != 0 || setsid() < 0))
        _exit(0);
}

int main(int argc, char **argv)
{
    alarm(LONGEST_LIFE); /* so that a test which fails leaves nothing running for long */
    for (int i = 1; i + 1 < argc; i += 2)
        take_step(argv[i], argv[i + 1]);
    while (wait(NULL) > 0)
        continue;
    return 0;
}
