/* Files that are given where text belongs, known by their first bytes, so that a refusal can say
 * what the file is and what to do with it. */
#pragma once

#include "base/diag.h"

enum binary_form {
    BINARY_NONE,
    BINARY_ETCD_BACKUP,
    BINARY_ETCD_LOG,
    BINARY_SNAPSHOT,
    BINARY_SQLITE,
    BINARY_GZIP,
    BINARY_ZSTD,
    BINARY_XZ,
    BINARY_BZIP2,
    BINARY_LZ4,
    BINARY_ZIP,
    BINARY_7Z,
    BINARY_RAR,
    BINARY_TAR,
    BINARY_ENCRYPTED,
    BINARY_LFS_POINTER,
    BINARY_OTHER, /* never from binary_form_of() */
};

/* How much of a file's start binary_form_of() can use. */
enum { BINARY_HEAD_LEN = 512 };

enum binary_form binary_form_of(struct str head);

/* Does it hold a control character that no text has, in UTF-8, GBK or Latin-1? */
bool binary_has_control(struct str bytes);

/* Records what the file is, with the remedy, and gives -1. */
int binary_refuse(struct diags *diags, const char *file, enum binary_form form);
