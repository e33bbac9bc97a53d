/* Each attempt is made by a child process that has installed the worker's filter. */
#include "base/base.h"
#include "cli/worker/seccomp.h"

#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

enum {
    PAGE = 4096
};

static int leaked_pipe[2];

static int status_after(long (*attempt)(void))
{
    pid_t child = fork();
    if (child == 0) {
        (void)signal(SIGSYS, SIG_DFL);
        setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
        _exit(seccomp_install() || attempt() == -1);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

static void *map_page(int protection)
{
    return mmap(NULL, PAGE, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static long use_memory(void)
{
    return mprotect(map_page(PROT_NONE), PAGE, PROT_READ | PROT_WRITE);
}

static long open_file(void)
{
    return open("/dev/null", O_RDONLY);
}

static long open_socket(void)
{
    int ends[2];
    return socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
}

static long start_process(void)
{
    return fork();
}

static long map_code(void)
{
    return (long)map_page(PROT_READ | PROT_EXEC);
}

static long make_code(void)
{
    return mprotect(map_page(PROT_READ), PAGE, PROT_READ | PROT_EXEC);
}

static long write_leaked(void)
{
    return write(leaked_pipe[1], "", 1);
}

static long map_leaked(void)
{
    return (long)mmap(NULL, PAGE, PROT_READ, MAP_PRIVATE, leaked_pipe[0], 0);
}

static void only_what_the_worker_needs_is_allowed(void **state)
{
    (void)state;
#if defined(ADDRESS_SANITIZER) || !defined(__linux__)
    skip();
#endif
    assert_int_equal(pipe(leaked_pipe), 0);
    assert_int_equal(status_after(use_memory), 0);
    long (*const forbidden[])(void) = { open_file, open_socket,  start_process, map_code,
                                        make_code, write_leaked, map_leaked };
    for (size_t i = 0; i < COUNT_OF(forbidden); i++)
        assert_int_equal(WTERMSIG(status_after(forbidden[i])), SIGSYS);
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(only_what_the_worker_needs_is_allowed) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
