#include "input/binary.h"

#include "etcd/bolt.h"

#include <assert.h>

/* STR() is no constant, and these may hold NUL. */
#define MAGIC(literal) .magic = {literal, sizeof(literal) - 1}

static const struct {
    enum binary_form form;
    struct str magic;
    size_t off;
} signatures[] = {
    {BINARY_ETCD_LOG, MAGIC("\x04\0\0\0\0\0\0\x84\x08\x04")},
    {BINARY_SNAPSHOT, MAGIC("\x89SRULES\n")},
    {BINARY_SQLITE, MAGIC("SQLite format 3\0")},
    {BINARY_GZIP, MAGIC("\x1F\x8B")},
    {BINARY_ZSTD, MAGIC("\x28\xB5\x2F\xFD")},
    {BINARY_XZ, MAGIC("\xFD\x37zXZ\0")},
    {BINARY_BZIP2, MAGIC("1AY&SY"), .off = 4},
    {BINARY_LZ4, MAGIC("\x04\x22\x4D\x18")},
    {BINARY_ZIP, MAGIC("PK\x03\x04")},
    {BINARY_7Z, MAGIC("7z\xBC\xAF\x27\x1C")},
    {BINARY_RAR, MAGIC("Rar!\x1A\x07")},
    {BINARY_TAR, MAGIC("ustar\0"), .off = 257},
    {BINARY_TAR, MAGIC("ustar  \0"), .off = 257},
    {BINARY_ENCRYPTED, MAGIC("Salted__")},
    {BINARY_ENCRYPTED, MAGIC("age-encryption.org/v")},
    {BINARY_ENCRYPTED, MAGIC("-----BEGIN AGE ENCRYPTED FILE")},
    {BINARY_ENCRYPTED, MAGIC("-----BEGIN PGP MESSAGE")},
    {BINARY_ENCRYPTED, MAGIC("\0GITCRYPT\0")},
    {BINARY_ENCRYPTED, MAGIC("$ANSIBLE_VAULT;")},
    {BINARY_LFS_POINTER, MAGIC("version https://git-lfs")},
};

#define UNPACK(command) "unpack it (" command "), and give what it holds"

static const struct {
    const char *name, *fix;
} forms[] = {
    [BINARY_ETCD_BACKUP] = {"an etcd backup", "give it to audit or eval, or as a SOURCE of rules"},
    [BINARY_ETCD_LOG] = {"etcd's write-ahead log", "give what 'etcdctl snapshot save' writes"},
    [BINARY_SNAPSHOT] = {"a binary snapshot",
                         "where rules belong, give the snapshot.json beside it"},
    [BINARY_SQLITE] = {"an SQLite database",
                       "if it is a plan's staging.db, give its folder with --plan"},
    [BINARY_GZIP] = {"a gzip archive", UNPACK("gunzip, or tar -xf for a .tgz")},
    [BINARY_ZSTD] = {"a zstd archive", UNPACK("unzstd")},
    [BINARY_XZ] = {"an xz archive", UNPACK("unxz")},
    [BINARY_BZIP2] = {"a bzip2 archive", UNPACK("bunzip2")},
    [BINARY_LZ4] = {"an lz4 archive", UNPACK("unlz4")},
    [BINARY_ZIP] = {"a zip archive", UNPACK("unzip")},
    [BINARY_7Z] = {"a 7z archive", UNPACK("7z x")},
    [BINARY_RAR] = {"a RAR archive", UNPACK("unrar x")},
    [BINARY_TAR] = {"a tar archive", UNPACK("tar -xf")},
    [BINARY_ENCRYPTED] = {"an encrypted file", "decrypt it first"},
    [BINARY_LFS_POINTER] = {"a Git LFS pointer", "fetch the file itself: git lfs pull"},
    [BINARY_OTHER] = {"binary data, or UTF-16 without a byte order mark",
                      "check that this is the right file; kubectl and etcdctl must print YAML or "
                      "JSON, not protobuf"},
};

enum binary_form binary_form_of(struct str head)
{
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (head.len > signatures[i].off &&
            str_starts(str_from(head, signatures[i].off), signatures[i].magic))
            return signatures[i].form;
    return bolt_recognise(head) ? BINARY_ETCD_BACKUP : BINARY_NONE;
}

bool binary_has_control(struct str bytes)
{
    for (size_t i = 0; i < bytes.len; i++) {
        unsigned char byte = (unsigned char)bytes.ptr[i];
        /* Colours bring ESC, and DOS ends a file with ^Z. */
        if (byte < ' ' && !(byte >= '\t' && byte <= '\r') && byte != 0x1A && byte != 0x1B)
            return true;
    }
    return false;
}

int binary_refuse(struct diags *diags, const char *file, enum binary_form form)
{
    assert(form != BINARY_NONE);
    diag_error(diags, (struct location){file}, "not-text", "this cannot be read here: it is %s",
               forms[form].name);
    return diag_fix(diags, "%s", forms[form].fix);
}
