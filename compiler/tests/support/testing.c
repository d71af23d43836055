#include "support/testing.h"

#include "base/buf.h"
#include "base/file.h"

#include <ftw.h>
#include <stdio.h>

static struct arena arena;
static struct diags diags = {&arena};
static const char *folder;

struct arena *const test_arena = &arena;
struct diags *const test_diags = &diags;

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk)
{
    (void)info, (void)type, (void)walk;
    return remove(path);
}

int test_teardown(void **state)
{
    (void)state;
    int status = folder ? nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS) : 0;
    folder = NULL;
    arena_release(&arena);
    diags = (struct diags){&arena};
    return status;
}

void test_fail(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vfprintf(stderr, format, args);
    va_end(args);
    fputc('\n', stderr);
    fail();
    abort();
}

void assert_contains(struct str text, const char *part)
{
    if (!str_contains(text, str_of(part)))
        test_fail("expected '%s' in:\n%.*s", part, STR_ARG(text));
}

void assert_lacks(struct str text, const char *part)
{
    if (str_contains(text, str_of(part)))
        test_fail("did not expect '%s' in:\n%.*s", part, STR_ARG(text));
}

struct str test_diags_text(void)
{
    struct buf text = {&arena};
    VEC_EACH (const struct diag, diag, &diags.list)
        buf_printf(&text, "%s:%u:%u: %s: %.*s [%s] %.*s\n", diag->loc.file ? diag->loc.file : "",
                   diag->loc.line, diag->loc.column, severity_name(diag->severity),
                   STR_ARG(diag->message), diag->code, STR_ARG(diag->fix));
    return buf_str(&text);
}

void assert_ok(int status)
{
    if (status != 0)
        test_fail("status %d:\n%s", status, test_diags_text().ptr);
}

const char *test_path(const char *name)
{
    if (!folder) {
        const char *parent = getenv("TMPDIR");
        folder = mkdtemp((char *)path_join(&arena, parent ? parent : "/tmp", "syncrules-XXXXXX"));
        require(folder);
    }
    return path_join(&arena, folder, name);
}

const char *test_write(const char *name, struct str content)
{
    const char *path = test_path(name);
    assert_ok(folder_create(path_parent(&arena, path), &diags));
    FILE *file = fopen(path, "wb");
    require(file);
    require(!content.len || fwrite(content.ptr, content.len, 1, file) == 1);
    require(fclose(file) == 0);
    return path;
}

struct str test_read(const char *path)
{
    struct str content = {0};
    assert_ok(file_read(&content, &arena, path, SIZE_MAX / 4, &diags));
    return content;
}

/* SplitMix64. */
size_t rng_below(struct rng *rng, size_t limit)
{
    uint64_t bits = rng->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return (size_t)((bits ^ bits >> 31) % limit);
}
