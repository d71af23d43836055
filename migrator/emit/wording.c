#include "emit/wording.h"

#include "base/buf.h"

#include <time.h>

enum { SHORT_COMMIT_LEN = 10 };

struct str count_text(struct arena *arena, size_t count, const char *one, const char *many)
{
    return str_printf(arena, "%zu %s", count, plural(count, one, many));
}

struct str date_text(struct arena *arena, int64_t unix_time)
{
    time_t time = (time_t)unix_time;
    struct tm utc;
    if (!gmtime_r(&time, &utc))
        return STR("an unknown date");
    return str_printf(arena, "%04lld-%02d-%02d", utc.tm_year + 1900LL, utc.tm_mon + 1, utc.tm_mday);
}

struct str short_commit(struct str commit)
{
    return commit.len > SHORT_COMMIT_LEN ? str_slice(commit, 0, SHORT_COMMIT_LEN) : commit;
}

const char *product_folder(struct arena *arena, const struct product *product)
{
    return str_printf(arena, "products/%.*s", STR_ARG(product->name)).ptr;
}

struct str origin_text(struct arena *arena, const struct migration *migration)
{
    struct str commit = short_commit(migration->commit);
    if (commit.len)
        return str_printf(arena, "%.*s at %.*s", STR_ARG(migration->path), STR_ARG(commit));
    struct str name = {0};
    for (struct str piece, rest = migration->file; str_next(&piece, &rest, '/');)
        name = piece;
    return str_copy(arena, name);
}

struct str owner_text(const struct migration *migration, const struct entry *entry)
{
    return entry->owner == OWNER_PRODUCT ? migration->products.items[entry->product].name
                                         : str_of(owner_name(entry->owner));
}

const struct planned_configmap *home_of(const struct migration *migration,
                                        const struct entry *entry)
{
    return &migration->products.items[entry->product].configmaps.items[entry->configmap];
}

struct str move_reason_text(struct arena *arena, const struct migration *migration,
                            const struct entry *entry)
{
    struct buf out = {arena};
    buf_printf(&out, "Claim: %.*s.", STR_ARG(entry->claim));
    if (home_of(migration, entry)->weight > 0)
        buf_printf(&out, " %s", phrase_text(arena, entry->reason).ptr);
    return buf_str(&out);
}

struct str circumstances_text(struct arena *arena, const struct example *example)
{
    struct buf out = {arena};
    if (example->state.code)
        buf_printf(&out, "when %s", phrase_text(arena, example->state).ptr);
    if (example->reading) {
        buf_puts(&out, out.len ? ", under the reading " : "under the reading ");
        buf_add(&out, reading_text(arena, example->reading));
    }
    return buf_str(&out);
}

struct str example_text(struct arena *arena, const struct example *example)
{
    struct buf out = {arena};
    buf_printf(&out, "%s ", event_title(example->event));
    buf_add(&out, example->key);
    if (example->value.len) {
        buf_puts(&out, " with the value '");
        buf_add(&out, example->value);
        buf_putc(&out, '\'');
    }
    struct str circumstances = circumstances_text(arena, example);
    buf_printf(&out, " turns from %s to %s%s%s", action_name(example->before),
               action_name(example->after), circumstances.len ? " " : "", circumstances.ptr);
    return buf_str(&out);
}

struct str guard_origin_text(struct arena *arena, const struct migration *migration,
                             const struct guard *guard)
{
    const struct rule *copied = &migration->entries.items[guard->copies].line.rule;
    if (copied->kind != guard->kind)
        return str_printf(arena, "twin of the filter at baseline line %u", copied->loc.line);
    if (str_eq(copied->text, guard->text))
        return str_printf(arena, "copies baseline line %u", copied->loc.line);
    return str_printf(arena, "narrows baseline line %u: %.*s", copied->loc.line,
                      STR_ARG(copied->text));
}

struct str chart_history_text(struct arena *arena, const struct migration *migration)
{
    if (migration->history == HISTORY_NONE)
        return STR("The baseline was not read from git, so it has no history.");
    return str_printf(arena, "Since %s the chart file changed in %s, and the chart had %s.%s",
                      date_text(arena, migration->history_since).ptr,
                      count_text(arena, migration->file_changes.count, "commit", "commits").ptr,
                      count_text(arena, migration->releases.count, "release", "releases").ptr,
                      migration->history == HISTORY_CUT
                          ? " The history is cut there, as in a shallow clone, so the true counts "
                            "may be higher."
                          : "");
}
