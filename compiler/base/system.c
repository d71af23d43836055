#include "base/system.h"

#include <errno.h>

#ifdef __linux__
#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

int system_exchange(const char *path, const char *other)
{
    /* musl has neither renameat2() nor RENAME_EXCHANGE. */
    enum { EXCHANGE = 2 };
    if (syscall(SYS_renameat2, AT_FDCWD, path, AT_FDCWD, other, EXCHANGE) == 0)
        return 0;
    if (errno == EINVAL || errno == EOPNOTSUPP)
        errno = ENOSYS;
    return -1;
}

#else

int system_exchange(const char *path, const char *other)
{
    (void)path;
    (void)other;
    errno = ENOSYS;
    return -1;
}

#endif
