/* All that we ask of Linux beyond POSIX, and what happens without it. */
#pragma once

/* Swaps two names in one step. Gives -1 with errno set: ENOSYS if the system, or the file system,
 * cannot do that. */
int system_exchange(const char *path, const char *other);

/* Opens an empty file without a name, in memory if it can. Gives -1 with errno set. */
int system_nameless_file(void);

/* Makes socket() and io_uring fail in this process and in all that it starts, and every call of
 * another architecture. Gives -1 with errno set where the system cannot: under qemu-user, and on
 * anything but Linux for amd64 or arm64. */
int system_forbid_sockets(void);
