/* Ways to hide memory from `run`. The argument names one. */
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LARGE = 20000000, RECURSION = 20 };

void *volatile sink;

static void churn(int count)
{
    while (count--) {
        sink = malloc(2000);
        free(sink);
    }
}

static void *wrapper(size_t bytes)
{
    return malloc(bytes);
}

/* By now Massif takes few snapshots, and misses this block. */
static void late(void)
{
    churn(20000);
    sink = wrapper(LARGE);
}

static void shrink(void)
{
    for (int i = 0; i < 1000; i++) {
        sink = malloc(16384);
        sink = realloc(sink, 16);
    }
}

static void aligned(void)
{
    void *block;
    if (posix_memalign(&block, 64, LARGE) == 0)
        sink = block;
    churn(200);
}

static void nest(int depth);

__attribute__((always_inline)) static inline void inlined(int depth) // NOLINT(misc-no-recursion)
{
    nest(depth - 1);
}

/* Its stack has fewer than 30 addresses, and more than 30 frames. */
static void nest(int depth) // NOLINT(misc-no-recursion)
{
    if (depth)
        inlined(depth);
    else
        sink = malloc(LARGE);
}

static void kill_worker(void)
{
    int ready[2];
    char byte = 0;
    pid_t worker = pipe(ready) == 0 ? fork() : -1;
    if (worker == 0) {
        sink = malloc(LARGE);
        (void)!write(ready[1], &byte, 1);
        pause();
    }
    if (worker > 0 && read(ready[0], &byte, 1) == 1 && kill(worker, SIGKILL) == 0)
        wait(NULL);
}

static void *leak_until_stopped(void *unused)
{
    while (access("stop", F_OK) != 0) {
        sink = malloc(1000);
        usleep(10000);
    }
    return unused;
}

static void start_threads(int count)
{
    for (pthread_t thread; count--;)
        pthread_create(&thread, NULL, leak_until_stopped, NULL);
}

static void print_dot(int number)
{
    (void)number;
    (void)!write(STDOUT_FILENO, ".", 1);
}

static void print_signals(void)
{
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = print_dot}, NULL);
    (void)!write(STDOUT_FILENO, "ready", strlen("ready"));
    for (;;)
        pause();
}

int main(int argc, char **argv)
{
    const char *way = argc > 1 ? argv[1] : "";
    alarm(600); /* so that a test which fails leaves nothing running for long */
    if (strcmp(way, "late") == 0) {
        late();
    } else if (strcmp(way, "shrink") == 0) {
        shrink();
    } else if (strcmp(way, "aligned") == 0) {
        aligned();
    } else if (strcmp(way, "nest") == 0) {
        nest(RECURSION);
        churn(200);
    } else if (strcmp(way, "kill-worker") == 0) {
        kill_worker();
    } else if (strcmp(way, "threads") == 0) {
        start_threads(10);
    } else if (strcmp(way, "main-leaves") == 0) {
        start_threads(1);
        pthread_exit(NULL);
    } else if (strcmp(way, "signals") == 0) {
        print_signals();
    } else if (strcmp(way, "exec") == 0) {
        sink = malloc(LARGE);
        execl(argv[0], argv[0], "next", (char *)NULL);
    }
    churn(strcmp(way, "next") == 0);
    return 0;
}
