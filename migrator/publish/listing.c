#include "publish/listing.h"

#include "base/buf.h"
#include "base/file.h"
#include "base/intern.h"
#include "base/sha256.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define LIST_NAME ".syncrules"
#define LIST_HEADING "syncrules output, version "
#define LIST_VERSION "2" /* in 1, the files have no digests */

enum { LIST_MAX_LEN = 1 << 26 };

struct listing {
    struct arena *arena;
    const char *root;
    struct intern files, folders; /* relative; each folder before those inside it */
    str_vec found;                /* full paths of what is there, each folder after its content */
    const out_file_vec *next;     /* what is to replace the files; may be NULL */
    struct diags *diags;
};

static struct listing listing_create(struct arena *arena, const char *root, struct diags *diags)
{
    return (struct listing){
        .arena = arena, .root = root, .files = {arena}, .folders = {arena}, .diags = diags};
}

static void listing_add(struct listing *listing, struct str path)
{
    intern_add(&listing->files, path, NULL);
    for (size_t i = 0; i < path.len; i++)
        if (path.ptr[i] == '/')
            intern_add(&listing->folders, str_slice(path, 0, i), NULL);
}

static int fail(const struct listing *listing, const char *verb, const char *path)
{
    diag_error(listing->diags, (struct location){path}, "write-failed", "cannot %s: %s", verb,
               strerror(errno));
    return diag_fix(listing->diags, "check the path and its permissions");
}

static bool stays_inside(struct str path)
{
    for (struct str piece, rest = path; str_next(&piece, &rest, '/');)
        if (!piece.len || str_is(piece, ".") || str_is(piece, ".."))
            return false;
    return path.len && str_find_byte(path, '\n') == STR_NOT_FOUND;
}

static const char *digest_of(struct arena *arena, struct str content)
{
    struct sha256 *hash = sha256_create(arena);
    sha256_add(hash, content);
    return sha256_finish_text(arena, hash).ptr;
}

static int fill(struct listing *listing, const out_file_vec *files)
{
    struct arena *arena = listing->arena;
    struct diags *diags = listing->diags;
    struct buf list = {arena};
    buf_puts(&list, LIST_HEADING LIST_VERSION "\n");
    VEC_EACH (const struct file_content, file, files) {
        if (!stays_inside(str_of(file->path))) {
            diag_error(diags, NO_LOCATION, "bad-path", "'%s' cannot be a file name", file->path);
            return diag_fix(diags, "rename the product");
        }
        listing_add(listing, str_of(file->path));
        buf_printf(&list, "%s\t%s\n", file->path, digest_of(arena, file->content));
    }
    if (file_create(path_join(arena, listing->root, LIST_NAME), buf_str(&list), diags) < 0 ||
        folder_sync(listing->root, diags) < 0)
        return -1;
    VEC_EACH (const struct str, folder, &listing->folders.keys)
        if (folder_create(path_join(arena, listing->root, folder->ptr), diags) < 0)
            return -1;
    VEC_EACH (const struct file_content, file, files)
        if (file_create(path_join(arena, listing->root, file->path), file->content, diags) < 0)
            return -1;
    VEC_EACH (const struct str, folder, &listing->folders.keys)
        if (folder_sync(path_join(arena, listing->root, folder->ptr), diags) < 0)
            return -1;
    return folder_sync(listing->root, diags);
}

int listed_folder_fill(const char *folder, const out_file_vec *files, struct diags *diags)
{
    struct arena scratch = {0};
    struct listing listing = listing_create(&scratch, folder, diags);
    int status = fill(&listing, files);
    arena_release(&scratch);
    return status;
}

static void check_unedited(const struct listing *listing, const char *name, struct str digest)
{
    const char *path = path_join(listing->arena, listing->root, name);
    struct str content;
    /* One that cannot be read may hold an edit. */
    bool is_read = file_read(&content, listing->arena, path, SIZE_MAX / 2,
                             &(struct diags){listing->arena}) == 0;
    if (is_read ? str_is(digest, digest_of(listing->arena, content)) : access(path, F_OK) != 0)
        return;
    VEC_EACH (const struct file_content, file, listing->next)
        if (is_read && strcmp(file->path, name) == 0 && str_eq(file->content, content))
            return;
    diag_risk(listing->diags, (struct location){path}, "edited-output",
              "this file was edited, and would be replaced");
    diag_set_fix(listing->diags,
                 "move the edit to the product's repository first, or write to another folder");
}

static int read_list(struct listing *listing, const char *path)
{
    struct str text, line = {0};
    if (file_read(&text, listing->arena, path, LIST_MAX_LEN, listing->diags) < 0)
        return -1;
    /* A run that was killed while it wrote the list had written nothing else. */
    if (str_starts(STR(LIST_HEADING LIST_VERSION), text)) {
        listing_add(listing, STR(LIST_NAME));
        return 0;
    }
    str_next(&line, &text, '\n');
    if (!str_starts(line, STR(LIST_HEADING)))
        return 0; /* someone else's file, which the walk will meet as a stranger */
    struct str version = str_trim(str_from(line, strlen(LIST_HEADING)));
    if (!str_is(version, LIST_VERSION) && !str_is(version, "1")) {
        diag_error(listing->diags, (struct location){path}, "newer-format",
                   "this output has version %.*s, and this syncrules writes version " LIST_VERSION,
                   STR_ARG(version));
        return diag_fix(listing->diags, "upgrade syncrules, or write to another folder");
    }
    listing_add(listing, STR(LIST_NAME));
    for (struct str file; str_next(&line, &text, '\n') && str_next(&file, &line, '\t');) {
        listing_add(listing, str_trim(file));
        if (listing->next && line.len)
            check_unedited(listing, str_copy(listing->arena, file).ptr, str_trim(line));
    }
    return 0;
}

static int read_names(str_vec *names, struct listing *listing, const char *path)
{
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, alphasort);
    if (count < 0)
        return fail(listing, "read the folder", path);
    for (int i = 0; i < count; i++) {
        struct str name = str_of(entries[i]->d_name);
        if (!str_is(name, ".") && !str_is(name, ".."))
            VEC_PUSH(listing->arena, names, str_copy(listing->arena, name));
        free(entries[i]);
    }
    free(entries);
    return 0;
}

static int refuse_stranger(const struct listing *listing, const char *name)
{
    diag_error(listing->diags, (struct location){listing->root}, "foreign-file",
               "this folder holds '%s', which syncrules did not write", name);
    return diag_fix(listing->diags, "move that away, or write to a new or empty folder");
}

/* Only what this walk finds is ever removed, and it follows no link, so no line of a list can
 * lead outside the folder. */
static int walk(struct listing *listing, const char *folder)
{
    str_vec names = {0};
    if (read_names(&names, listing, path_join(listing->arena, listing->root, folder)) < 0)
        return -1;
    VEC_EACH (const struct str, name, &names) {
        const char *relative = path_join(listing->arena, folder, name->ptr);
        const char *path = path_join(listing->arena, listing->root, relative);
        struct stat info;
        if (lstat(path, &info) < 0)
            return fail(listing, "examine", path);
        const struct intern *ours = S_ISDIR(info.st_mode) ? &listing->folders : &listing->files;
        if (!(S_ISDIR(info.st_mode) || S_ISREG(info.st_mode)) ||
            intern_find(ours, str_of(relative)) == INTERN_ABSENT)
            return refuse_stranger(listing, relative);
        if (S_ISDIR(info.st_mode) && walk(listing, relative) < 0)
            return -1;
        if (strcmp(relative, LIST_NAME) != 0)
            VEC_PUSH(listing->arena, &listing->found, str_of(path));
    }
    return 0;
}

static int survey(struct listing *listing)
{
    struct stat info;
    if (lstat(listing->root, &info) < 0)
        return errno == ENOENT ? 0 : fail(listing, "examine", listing->root);
    if (!S_ISDIR(info.st_mode)) {
        diag_error(listing->diags, (struct location){listing->root}, "foreign-file",
                   "this is not a folder");
        return diag_fix(listing->diags, "write to a new or empty folder");
    }
    const char *list_path = path_join(listing->arena, listing->root, LIST_NAME);
    bool has_list = lstat(list_path, &info) == 0 && S_ISREG(info.st_mode);
    if ((has_list && read_list(listing, list_path) < 0) || walk(listing, "") < 0)
        return -1;
    if (has_list)
        VEC_PUSH(listing->arena, &listing->found, str_of(list_path));
    VEC_PUSH(listing->arena, &listing->found, str_of(listing->root));
    return 0;
}

int listed_folder_check(const char *folder, const out_file_vec *next, struct diags *diags)
{
    struct arena scratch = {0};
    struct listing listing = listing_create(&scratch, folder, diags);
    listing.next = next;
    int status = survey(&listing) < 0 || (next && diags_at_risk(diags)) ? -1 : 0;
    arena_release(&scratch);
    return status;
}

int listed_folder_remove(const char *folder, struct diags *diags)
{
    struct arena scratch = {0};
    struct listing listing = listing_create(&scratch, folder, diags);
    int status = survey(&listing);
    VEC_EACH (const struct str, path, &listing.found)
        if (status == 0 && remove(path->ptr) < 0)
            status = fail(&listing, "remove", path->ptr);
    arena_release(&scratch);
    return status;
}
