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

/* A filter for seccomp(2), in classic BPF. */
int system_forbid_sockets(void)
{
    enum { LOAD_WORD = 0x20, SKIP_UNLESS_EQUAL = 0x15, RETURN = 0x06 };
    enum { CALL_NUMBER_OFF = 0, FAIL_WITH = 0x00050000, ALLOW = 0x7FFF0000, MODE_FILTER = 2 };
    const struct step {
        uint16_t code;
        uint8_t skip_if_true, skip_if_false;
        uint32_t operand;
    } steps[] = {
        {.code = LOAD_WORD, .operand = CALL_NUMBER_OFF},
        {.code = SKIP_UNLESS_EQUAL, .skip_if_false = 1, .operand = SYS_socket},
        {.code = RETURN, .operand = FAIL_WITH | ENETUNREACH},
        {.code = RETURN, .operand = ALLOW},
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
