#include "cli/run/signals.h"

#include "cli/bytes.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static int wake_pipe[2];
static volatile sig_atomic_t request = STOP_NONE;

static void on_signal(int number)
{
    int saved_errno = errno;
    if (number != SIGCHLD)
        request = number == SIGINT && request == STOP_NONE ? STOP_ABORT : STOP_KILL;
    /* If the pipe is full, it is readable already. */
    (void)!write(wake_pipe[1], "", 1);
    errno = saved_errno;
}

void signals_watch(void)
{
    if (pipe(wake_pipe) != 0)
        fatal(EXIT_FAILURE, "can't make a pipe: %s", strerror(errno));
    for (int i = 0; i < 2; i++) {
        fcntl(wake_pipe[i], F_SETFD, FD_CLOEXEC);
        fcntl(wake_pipe[i], F_SETFL, O_NONBLOCK);
    }
    struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_RESTART | SA_NOCLDSTOP };
    sigfillset(&action.sa_mask);
    static const int watched[] = { SIGINT, SIGTERM, SIGHUP, SIGCHLD };
    for (size_t i = 0; i < COUNT_OF(watched); i++) {
        /* A signal that the parent set to be ignored, as nohup does, stays ignored. */
        struct sigaction before;
        sigaction(watched[i], NULL, &before);
        if (before.sa_handler != SIG_IGN || watched[i] == SIGCHLD)
            sigaction(watched[i], &action, NULL);
    }
    (void)signal(SIGPIPE, SIG_IGN);
}

int signals_descriptor(void)
{
    return wake_pipe[0];
}

void signals_drain(void)
{
    char drained[256];
    (void)!read(wake_pipe[0], drained, sizeof drained);
}

StopRequest stop_request(void)
{
    return (StopRequest)request;
}
