#include "base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static int temporary_file(void)
{
    FILE *file = tmpfile();
    if (!file)
        return -1;
    int fd = fcntl(fileno(file), F_DUPFD_CLOEXEC, 0), error = errno;
    fclose(file);
    errno = error;
    return fd;
}

#ifdef __linux__
/* musl has no renameat2(), and comes without the kernel's headers. So their numbers stand here. */
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

int system_exchange(const char *path, const char *other)
{
    enum { EXCHANGE = 2 };
    if (syscall(SYS_renameat2, AT_FDCWD, path, AT_FDCWD, other, EXCHANGE) == 0)
        return 0;
    if (errno == EINVAL || errno == EOPNOTSUPP)
        errno = ENOSYS;
    return -1;
}

int system_nameless_file(void)
{
    int fd = memfd_create("syncrules", MFD_CLOEXEC);
    return fd < 0 ? temporary_file() : fd;
}

/* The kernel's name for our set of system calls, from linux/audit.h. */
#if defined(__x86_64__) && defined(__LP64__)
#define OWN_ARCHITECTURE 0xC000003EU
#elif defined(__aarch64__) && defined(__AARCH64EL__)
#define OWN_ARCHITECTURE 0xC00000B7U
#else
#define OWN_ARCHITECTURE 0U
#endif

/* A filter for seccomp(2), in classic BPF. Calls have other numbers in another architecture, such
 * as i386 or x32 on amd64, so all of those are refused. io_uring can make sockets too. */
int system_forbid_sockets(void)
{
    enum { LOAD_WORD = 0x20, IF_EQUAL = 0x15, IF_AT_LEAST = 0x35, RETURN = 0x06 };
    enum { CALL_NUMBER_OFF = 0, ARCHITECTURE_OFF = 4, FIRST_X32_CALL = 0x40000000 };
    enum { IO_URING_SETUP = 425, FAIL_WITH = 0x00050000, ALLOW = 0x7FFF0000, MODE_FILTER = 2 };
    if (!OWN_ARCHITECTURE) {
        errno = ENOSYS;
        return -1;
    }
    /* Each test that skips lands on the last step. */
    const struct step {
        uint16_t code;
        uint8_t skip_if_true, skip_if_false;
        uint32_t operand;
    } steps[] = {
        {.code = LOAD_WORD, .operand = ARCHITECTURE_OFF},
        {.code = IF_EQUAL, .skip_if_false = 5, .operand = OWN_ARCHITECTURE},
        {.code = LOAD_WORD, .operand = CALL_NUMBER_OFF},
        {.code = IF_AT_LEAST, .skip_if_true = 3, .operand = FIRST_X32_CALL},
        {.code = IF_EQUAL, .skip_if_true = 2, .operand = IO_URING_SETUP},
        {.code = IF_EQUAL, .skip_if_true = 1, .operand = SYS_socket},
        {.code = RETURN, .operand = ALLOW},
        {.code = RETURN, .operand = FAIL_WITH | ENETUNREACH},
    };
    const struct {
        unsigned short count;
        const struct step *steps;
    } filter = {sizeof steps / sizeof *steps, steps};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) < 0)
        return -1;
    return prctl(PR_SET_SECCOMP, MODE_FILTER, &filter);
}

#else

int system_exchange(const char *path, const char *other)
{
    (void)path, (void)other;
    errno = ENOSYS;
    return -1;
}

int system_nameless_file(void)
{
    return temporary_file();
}

int system_forbid_sockets(void)
{
    errno = ENOSYS;
    return -1;
}

#endif
