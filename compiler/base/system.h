/* All that we ask of Linux beyond POSIX. On another system each call fails with ENOSYS, and its
 * caller has a way to do without. */
#pragma once

/* Swaps two names in one step. Gives -1 with errno set: ENOSYS if the system, or the file system,
 * cannot do that. */
int system_exchange(const char *path, const char *other);
