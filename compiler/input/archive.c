#include "input/archive.h"

#include "base/file.h"
#include "input/caps.h"

#include <dirent.h>
#include <sys/stat.h>
#define ZLIB_CONST
#include <zlib.h>

#define MAX_UNPACKED_LEN ((size_t)100 << 20) /* as in Helm */

/* A tar file is a row of headers, each followed by its content in whole blocks. */
enum { BLOCK_LEN = 512, NAME_LEN = 100, SIZE_OFF = 124, SIZE_LEN = 12, TYPE_OFF = 156 };
enum { MAGIC_OFF = 257, PREFIX_OFF = 345, PREFIX_LEN = 155 };

static bool decompress(struct buf *out, struct str bytes)
{
    enum { STEP_LEN = 1 << 16, GZIP_WINDOW_BITS = 16 + MAX_WBITS };
    z_stream stream = {.next_in = (const Bytef *)bytes.ptr, .avail_in = (uInt)bytes.len};
    int status = inflateInit2(&stream, GZIP_WINDOW_BITS);
    while (status == Z_OK && out->len <= MAX_UNPACKED_LEN) {
        stream.next_out = (Bytef *)buf_extend(out, STEP_LEN);
        stream.avail_out = STEP_LEN;
        status = inflate(&stream, Z_NO_FLUSH);
        out->len -= stream.avail_out;
    }
    inflateEnd(&stream);
    return status == Z_STREAM_END;
}

static struct str field(struct arena *arena, const char *start, size_t max_len)
{
    return str_copy(arena, (struct str){start, strnlen(start, max_len)});
}

/* The value of the record "LENGTH path=VALUE", or empty. */
static struct str pax_path(struct arena *arena, struct str records)
{
    for (struct str record, length; str_next(&record, &records, '\n');)
        if (str_next(&length, &record, ' ') && str_starts(record, STR("path=")))
            return str_copy(arena, str_from(record, strlen("path=")));
    return STR("");
}

static bool read_tar(file_set *out, struct arena *arena, struct str rest)
{
    struct str long_name = {0}; /* from an entry of its own, before the file's */
    while (rest.len >= BLOCK_LEN && rest.ptr[0]) {
        const char *header = rest.ptr;
        size_t len = strtoull(field(arena, header + SIZE_OFF, SIZE_LEN).ptr, NULL, 8);
        size_t padded_len = (len + BLOCK_LEN - 1) / BLOCK_LEN * BLOCK_LEN;
        rest = str_from(rest, BLOCK_LEN);
        if (memcmp(header + MAGIC_OFF, "ustar", 5) != 0 || len > rest.len || padded_len > rest.len)
            return false;
        struct str content = str_slice(rest, 0, len), name = field(arena, header, NAME_LEN);
        rest = str_from(rest, padded_len);
        if (!header[MAGIC_OFF + 5]) /* GNU's format has other things there */
            name = str_of(
                path_join(arena, field(arena, header + PREFIX_OFF, PREFIX_LEN).ptr, name.ptr));
        char type = header[TYPE_OFF];
        if (type == '0' || type == 0)
            VEC_PUSH(arena, out, (struct set_file){long_name.len ? long_name : name, content});
        long_name = type == 'x'   ? pax_path(arena, content)
                    : type == 'L' ? field(arena, content.ptr, len)
                                  : STR("");
    }
    return true;
}

int archive_unpack(file_set *out, struct arena *arena, struct str bytes, const char *file,
                   struct diags *diags)
{
    struct buf tar = {arena};
    *out = (file_set){0};
    if (decompress(&tar, bytes) && read_tar(out, arena, buf_str(&tar)))
        return 0;
    diag_error(diags, (struct location){file}, "invalid-archive",
               "this is no whole .tgz of at most %zu MiB", MAX_UNPACKED_LEN >> 20);
    return diag_fix(diags, "give what 'helm package' or 'helm pull' writes");
}

/* The folders on the way down, to notice a link that leads back to one of them. */
struct ancestry {
    const struct ancestry *parent;
    struct stat info;
};

static int read_path(file_set *out, struct arena *arena, const char *path, const char *inside,
                     const struct ancestry *parent, struct diags *diags);

static void read_child(file_set *out, struct arena *arena, const char *path, const char *inside,
                       const struct ancestry *parent)
{
    struct diags *problem = ARENA_NEW(arena, struct diags);
    problem->arena = arena;
    if (read_path(out, arena, path, inside, parent, problem) < 0)
        VEC_PUSH(arena, out, (struct set_file){.path = str_of(inside), .problem = problem});
}

static int read_path(file_set *out, struct arena *arena, const char *path, const char *inside,
                     const struct ancestry *parent, struct diags *diags)
{
    struct ancestry self = {parent};
    struct set_file file = {str_of(inside)};
    bool is_readable = stat(path, &self.info) == 0;
    if (is_readable && S_ISREG(self.info.st_mode)) {
        if (file_read(&file.bytes, arena, path, MAX_UNPACKED_LEN, diags) < 0)
            return -1;
        VEC_PUSH(arena, out, file);
        return 0;
    }
    for (; parent && is_readable; parent = parent->parent)
        is_readable =
            parent->info.st_ino != self.info.st_ino || parent->info.st_dev != self.info.st_dev;
    struct dirent **children;
    int count = is_readable ? scandir(path, &children, NULL, alphasort) : -1;
    if (count < 0) {
        diag_error(diags, (struct location){path}, "unreadable-file",
                   "this is no file or folder that can be read");
        return diag_fix(diags, "check its permissions, and that no link is broken or circular");
    }
    for (int i = 0; i < count; i++) {
        const char *name = children[i]->d_name;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0 && strcmp(name, ".git") != 0)
            read_child(out, arena, path_join(arena, path, name), path_join(arena, inside, name),
                       &self);
        free(children[i]);
    }
    free(children);
    return 0;
}

void folder_read(file_set *out, struct arena *arena, const char *folder)
{
    *out = (file_set){0};
    read_child(out, arena, folder, "", NULL);
}
