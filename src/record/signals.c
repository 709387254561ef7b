#include "record/signals.h"

#include "base/buffer.h"
#include "record/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

static const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
static struct sigaction inherited[COUNT_OF(numbers)];
static sigset_t inherited_mask;
/* The handler writes each signal to a pipe, so that one poll waits for signals and all else. */
static int queue[2] = {-1, -1};

static void enqueue(int number)
{
    int saved_errno = errno;
    (void)!write(queue[1], &number, sizeof number);
    errno = saved_errno;
}

msprint_error *signals_catch(void)
{
    TRY(process_pipe(queue, true));
    (void)fcntl(queue[1], F_SETFL, O_NONBLOCK);
    sigprocmask(SIG_SETMASK, NULL, &inherited_mask);
    /* If SIGCHLD were ignored, we could not get the children's exit status. */
    (void)signal(SIGCHLD, SIG_DFL);
    struct sigaction action = {.sa_handler = enqueue, .sa_flags = SA_RESTART};
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        sigaction(numbers[i], NULL, &inherited[i]);
        bool under_nohup = numbers[i] == SIGHUP && inherited[i].sa_handler == SIG_IGN;
        if (!under_nohup)
            sigaction(numbers[i], &action, NULL);
    }
    return NULL;
}

static void restore_handlers(void)
{
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        sigaction(numbers[i], &inherited[i], NULL);
}

void signals_release(void)
{
    if (queue[0] < 0)
        return;
    restore_handlers();
    close(queue[0]);
    close(queue[1]);
    queue[0] = queue[1] = -1;
}

void signals_ignore_terminal(void)
{
    (void)signal(SIGINT, SIG_IGN);
    (void)signal(SIGHUP, SIG_IGN);
}

void signals_restore_in_child(void)
{
    restore_handlers();
    (void)signal(SIGXFSZ, SIG_DFL); /* the command ignores it for its own output */
    sigprocmask(SIG_SETMASK, &inherited_mask, NULL);
}

int signals_take(void)
{
    int number;
    return read(queue[0], &number, sizeof number) == (ssize_t)sizeof number ? number : 0;
}

void signals_wait(struct pollfd *fds, size_t count, int most_milliseconds)
{
    fds[count] = (struct pollfd){.fd = queue[0], .events = POLLIN};
    (void)poll(fds, (nfds_t)count + 1, most_milliseconds);
}

bool signal_is_ending(int number)
{
    return number == SIGHUP || number == SIGINT || number == SIGQUIT || number == SIGTERM;
}
