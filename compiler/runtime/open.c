/* The life of a handle. */
#include "vector.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* The checksum is about to touch every page, and one call is cheaper than a fault for each. */
#ifdef MAP_POPULATE
#define MAP_FLAGS (MAP_PRIVATE | MAP_POPULATE)
#else
#define MAP_FLAGS MAP_PRIVATE
#endif

int sr_snapshot_open_memory(sr_snapshot **out, const void *bytes, size_t len)
{
    *out = NULL;
    sr_snapshot checked = {.file = bytes, .file_len = len, .use_vectors = sr_vectors_available()};
    int status = sr_validate(&checked);
    if (status != SR_OK)
        return status;
    *out = malloc(sizeof **out);
    if (!*out)
        return SR_ENOMEM;
    **out = checked;
    return SR_OK;
}

static int open_descriptor(sr_snapshot **out, int fd)
{
    struct stat info;
    if (fstat(fd, &info) < 0)
        return SR_EIO;
    if (!S_ISREG(info.st_mode)) {
        errno = S_ISDIR(info.st_mode) ? EISDIR : ENODEV;
        return SR_EIO;
    }
    if (info.st_size == 0)
        return SR_ECORRUPT;

    /* Of a file that is too long, enough is mapped to say what is wrong with it. */
    size_t len = info.st_size > FORMAT_MAX_LEN ? MAGIC_SIZE + 4 : (size_t)info.st_size;
    void *map = mmap(NULL, len, PROT_READ, MAP_FLAGS, fd, 0);
    if (map == MAP_FAILED)
        return errno == ENOMEM ? SR_ENOMEM : SR_EIO;
    int status = sr_snapshot_open_memory(out, map, len);
    if (status == SR_OK)
        (*out)->mapped = true;
    else
        munmap(map, len);
    return status;
}

int sr_snapshot_open(sr_snapshot **out, const char *path)
{
    *out = NULL;
    /* Without O_NONBLOCK, a FIFO would hang here instead of being refused. */
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return SR_EIO;
    int status = open_descriptor(out, fd);
    int cause = errno;
    close(fd);
    errno = cause;
    return status;
}

void sr_snapshot_close(sr_snapshot *snapshot)
{
    if (snapshot && snapshot->mapped)
        munmap((void *)snapshot->file, snapshot->file_len);
    free(snapshot);
}
