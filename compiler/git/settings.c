#include "git/settings.h"

#include "base/file.h"

#include <errno.h>
#include <git2.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

struct lookup {
    struct arena *arena;
    git_repository *handle; /* for includeIf; may be NULL */
    const char *name;
    str_vec values;
};

static void add_value(struct lookup *lookup, struct str value)
{
    VEC_PUSH(lookup->arena, &lookup->values, str_copy(lookup->arena, value));
}

static int take_entry(const git_config_entry *entry, void *lookup)
{
    add_value(lookup, str_of(entry->value));
    return 0;
}

/* A file that is absent or broken adds nothing, and so vouches for nothing. */
static void add_file(struct lookup *lookup, const char *folder, const char *name)
{
    if (!folder || !name || !*name)
        return;
    git_config *config = NULL;
    if (git_config_new(&config) == 0 &&
        git_config_add_file_ondisk(config, path_join(lookup->arena, folder, name),
                                   GIT_CONFIG_LEVEL_APP, lookup->handle, false) == 0)
        git_config_get_multivar_foreach(config, lookup->name, NULL, take_entry, lookup);
    git_config_free(config);
}

static void add_system_file(struct lookup *lookup)
{
    const char *ignored = getenv("GIT_CONFIG_NOSYSTEM"), *named = getenv("GIT_CONFIG_SYSTEM");
    int is_ignored = false;
    if (ignored && git_config_parse_bool(&is_ignored, ignored) == 0 && is_ignored)
        return;
    git_buf usual = {0};
    if (named || git_config_find_system(&usual) == 0)
        add_file(lookup, "", named ? named : usual.ptr);
    git_buf_dispose(&usual);
}

static void add_user_files(struct lookup *lookup)
{
    const char *named = getenv("GIT_CONFIG_GLOBAL"), *xdg = getenv("XDG_CONFIG_HOME");
    if (named) {
        add_file(lookup, "", named);
        return;
    }
    if (xdg && *xdg)
        add_file(lookup, xdg, "git/config");
    else
        add_file(lookup, getenv("HOME"), ".config/git/config");
    add_file(lookup, getenv("HOME"), ".gitconfig");
}

static void add_numbered_variables(struct lookup *lookup)
{
    int64_t count = 0;
    if (!str_to_int64(&count, str_of(getenv("GIT_CONFIG_COUNT"))))
        return;
    for (long long i = 0; i < count; i++) {
        const char *key = getenv(str_printf(lookup->arena, "GIT_CONFIG_KEY_%lld", i).ptr);
        const char *value = getenv(str_printf(lookup->arena, "GIT_CONFIG_VALUE_%lld", i).ptr);
        if (!key || !value)
            return;
        if (strcasecmp(key, lookup->name) == 0)
            add_value(lookup, str_of(value));
    }
}

/* How 'git -c' reaches hooks and aliases: words such as 'KEY'='VALUE', quoted as for a shell. */
static void add_parameters(struct lookup *lookup)
{
    for (const char *at = getenv("GIT_CONFIG_PARAMETERS"); at && *at; at += *at != '\0') {
        struct buf word = {lookup->arena};
        for (bool quoted = false; *at && (quoted || *at != ' '); at++) {
            if (*at == '\'')
                quoted = !quoted;
            else
                buf_putc(&word, !quoted && *at == '\\' && at[1] ? *++at : *at);
        }
        struct str text = buf_str(&word);
        size_t len = strlen(lookup->name);
        if (text.len > len && text.ptr[len] == '=' && strncasecmp(text.ptr, lookup->name, len) == 0)
            add_value(lookup, str_from(text, len + 1));
    }
}

str_vec git_setting(struct arena *arena, struct git_repository *handle, const char *name)
{
    struct lookup lookup = {.arena = arena, .handle = handle, .name = name};
    add_system_file(&lookup);
    add_user_files(&lookup);
    if (handle) {
        add_file(&lookup, git_repository_commondir(handle), "config");
        add_file(&lookup, git_repository_path(handle), "config.worktree");
    }
    add_numbered_variables(&lookup);
    add_parameters(&lookup);
    return lookup.values;
}

struct str git_file_setting(struct arena *arena, const char *file, const char *name)
{
    struct lookup lookup = {.arena = arena, .name = name};
    add_file(&lookup, "", file);
    return lookup.values.count ? *VEC_LAST(&lookup.values) : STR("");
}

static bool is_ours(const char *path)
{
    struct stat info;
    int64_t sudo_user;
    if (lstat(path, &info) < 0)
        return errno == ENOENT;
    return info.st_uid == geteuid() ||
           (geteuid() == 0 && str_to_int64(&sudo_user, str_of(getenv("SUDO_UID"))) &&
            info.st_uid == sudo_user);
}

/* Without links or a final slash, if it exists. */
static const char *real_path(struct arena *arena, const char *path)
{
    char *real = realpath(path, NULL);
    if (real)
        arena_defer(arena, free, real);
    return real ? real : path;
}

static bool vouches_for(struct arena *arena, struct str value, const char *top)
{
    if (str_is(value, "*"))
        return true;
    if (str_starts(value, STR("~/")) && getenv("HOME"))
        value = str_of(path_join(arena, getenv("HOME"), value.ptr + 2));
    if (!str_starts(value, STR("/")) && !str_is(value, "."))
        return false;
    if (!str_ends(value, STR("/*")))
        return strcmp(real_path(arena, value.ptr), top) == 0;
    const char *above = real_path(arena, str_copy(arena, str_slice(value, 0, value.len - 1)).ptr);
    return str_starts(str_of(top), str_of(path_join(arena, above, "")));
}

bool git_is_trusted(const char **top, struct arena *arena, struct git_repository *handle)
{
    const char *git_folder = real_path(arena, git_repository_path(handle));
    const char *work_tree = git_repository_workdir(handle);
    *top = work_tree ? real_path(arena, work_tree) : git_folder;
    if (is_ours(git_folder) && is_ours(*top) && is_ours(path_join(arena, *top, ".git")))
        return true;
    /* A repository cannot vouch for itself, and an empty value takes back those before it. */
    bool trusted = false;
    str_vec values = git_setting(arena, NULL, "safe.directory");
    VEC_EACH (const struct str, value, &values)
        trusted = value->len && (trusted || vouches_for(arena, *value, *top));
    return trusted;
}
