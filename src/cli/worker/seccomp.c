#include "cli/worker/seccomp.h"

#include "cli/bytes.h"

#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SANITIZED
#endif

#if !defined(__linux__) || defined(SANITIZED)

const char *seccomp_install(void)
{
    return NULL;
}

#elif !defined(__x86_64__) && !defined(__aarch64__)

const char *seccomp_install(void)
{
    return "there is none for this processor";
}

#else

#include <errno.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef __x86_64__
#define NATIVE_ARCH AUDIT_ARCH_X86_64
#define NATIVE_POLL SYS_poll
#else
#define NATIVE_ARCH AUDIT_ARCH_AARCH64
#define NATIVE_POLL SYS_ppoll
#endif

/* An argument's load gives its low half, which is all that the kernel reads of those that are tested. */
#define LOAD(field) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
#define UNLESS_EQUAL_SKIP(value, count) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, value, 0, count)
#define PERMIT BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)
#define KILL BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS)

#define ALLOW(call) UNLESS_EQUAL_SKIP(call, 1), PERMIT
/* `test` is BPF_JEQ, BPF_JGT or BPF_JSET, and compares an argument with `value`. */
#define ALLOW_IF(call, argument, test, value)                                                          \
    UNLESS_EQUAL_SKIP(call, 4), LOAD(args[argument]), BPF_JUMP(BPF_JMP | (test) | BPF_K, value, 0, 1), \
        PERMIT, KILL
#define ALLOW_UNLESS(call, argument, test, value)                                                      \
    UNLESS_EQUAL_SKIP(call, 4), LOAD(args[argument]), BPF_JUMP(BPF_JMP | (test) | BPF_K, value, 1, 0), \
        PERMIT, KILL

static const struct sock_filter rules[] = {
    LOAD(arch),
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, NATIVE_ARCH, 1, 0),
    KILL,
    LOAD(nr),
    /* Descriptors that the host leaked to us stay out of reach, through a mapping too. */
    ALLOW_IF(SYS_read, 0, BPF_JEQ, STDIN_FILENO),
    ALLOW_UNLESS(SYS_write, 0, BPF_JGT, STDERR_FILENO),
    ALLOW(NATIVE_POLL),
    UNLESS_EQUAL_SKIP(SYS_mmap, 6),
    LOAD(args[3]),
    BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, MAP_ANONYMOUS, 0, 3),
    LOAD(args[2]),
    BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, PROT_EXEC, 1, 0),
    PERMIT,
    KILL,
    ALLOW_UNLESS(SYS_mprotect, 2, BPF_JSET, PROT_EXEC),
    ALLOW(SYS_munmap),
    ALLOW(SYS_mremap),
    ALLOW(SYS_madvise),
    ALLOW(SYS_brk),
    ALLOW(SYS_futex),
    ALLOW(SYS_sched_yield),
    ALLOW(SYS_getrandom),
    ALLOW(SYS_clock_gettime),
    ALLOW(SYS_rt_sigprocmask),
    ALLOW(SYS_restart_syscall),
    ALLOW_IF(SYS_fcntl, 1, BPF_JEQ, F_SETFL),
    ALLOW(SYS_exit),
    ALLOW(SYS_exit_group),
    KILL,
};

const char *seccomp_install(void)
{
    struct sock_fprog program = { COUNT_OF(rules), (struct sock_filter *)rules };
    if (prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L) != 0 ||
        prctl(PR_SET_SECCOMP, (long)SECCOMP_MODE_FILTER, &program) != 0)
        return strerror(errno);
    return NULL;
}

#endif
