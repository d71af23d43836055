#include "render/given.h"

#include "base/file.h"
#include "helm/values.h"
#include "input/caps.h"
#include "input/document.h"
#include "template/named_values.h"

struct gathering {
    struct chart_context *context;
    struct arena *arena;
    str_vec sections;
    json_t *own, *outer;
    json_t *weak; /* the globals in a section, over which all others lie */
    struct diags *diags;
};

/* The keys under which an umbrella's values, and so a site's, may hold this chart's. */
static str_vec section_names(const struct chart_context *context)
{
    str_vec names = {0};
    if (!context->chart)
        return names;
    VEC_EACH (const struct str, section, &context->chart->sections) {
        if (section->len)
            VEC_PUSH(context->arena, &names, *section);
        if (str_contains(*section, STR(".")))
            VEC_PUSH(context->arena, &names, value_path_last(*section));
    }
    struct str name = context->chart->metadata.name;
    struct str defaults = package_bytes(&context->source.package, context->chart, "values.yaml");
    bool is_own_key = str_contains(str_printf(context->arena, "\n%.*s", STR_ARG(defaults)),
                                   str_printf(context->arena, "\n%s:", name.ptr));
    if (name.len && !is_own_key)
        VEC_PUSH(context->arena, &names, name);
    return names;
}

static struct str without_section(struct str path, const str_vec *sections)
{
    VEC_EACH (const struct str, section, sections)
        if (path.len > section->len && value_path_holds(*section, path))
            return str_from(path, section->len + 1);
    return path;
}

/* The map that holds the last key of a path, which *path becomes. It is made if need be. */
static json_t *map_around(json_t *map, struct str *path)
{
    for (struct str key; str_contains(*path, STR(".")) && str_next(&key, path, '.');) {
        if (!json_is_object(json_object_getn(map, key.ptr, key.len)))
            json_object_setn_new(map, key.ptr, key.len, json_object());
        map = json_object_getn(map, key.ptr, key.len);
    }
    return map;
}

static void set_sections(json_t *top, const struct chart_context *context, const json_t *value)
{
    VEC_EACH (const struct str, section, &context->chart->sections) {
        struct str key = *section;
        json_t *map = map_around(top, &key);
        json_object_set_new(map, key.ptr, json_deep_copy(value));
    }
}

static bool has_umbrella(const struct chart_context *context)
{
    return context->chart && context->chart->parent;
}

/* A null in place of the section deletes all that was given for it, and what the umbrella has. */
static void delete_section(struct gathering *all)
{
    const char *key;
    json_t *value;
    void *next;
    json_object_foreach_safe(all->own, next, key, value) if (strcmp(key, "global") != 0)
        json_object_del(all->own, key);
    json_object_clear(all->weak);
    set_sections(all->outer, all->context, json_null());
}

static struct location key_location(struct arena *arena, const struct set_file *file,
                                    struct str key)
{
    node_vec documents = {0};
    documents_parse(&documents, arena, file->bytes, file->path.ptr, &(struct diags){arena});
    for (size_t i = 0; i < documents.count; i++)
        VEC_EACH (const struct node_pair, pair, &documents.items[i]->pairs)
            if (str_eq(pair->key->text, key))
                return pair->key->loc;
    return (struct location){file->path.ptr};
}

/* A value beside the chart's section, and not in it too, may have been meant for the chart. */
static void warn_of_unseen(const struct gathering *all, const struct set_file *file,
                           const json_t *beside, const json_t *own)
{
    named_value_vec used = values_named_in(all->arena, all->context->source.bytes);
    struct intern named = {all->arena};
    VEC_EACH (const struct named_value, value, &used) {
        struct str path = value->path;
        struct str rest = path, key;
        bool is_new = false;
        if (str_next(&key, &rest, '.') && values_find(beside, path) && !values_find(own, path))
            intern_add(&named, key, &is_new);
        if (!is_new)
            continue;
        diag_warning(all->diags, key_location(all->arena, file, key), "value-unseen",
                     "the baseline uses %.*s, but does not get this one: beside the chart's "
                     "section, it is the umbrella's",
                     STR_ARG(path));
        diag_set_fix(all->diags, "if it is meant for the chart, move it under '%s'",
                     all->context->chart->sections.items[0].ptr);
    }
}

/* file is NULL for the values that a plan has kept. */
static void take_file(struct gathering *all, json_t *values, const struct set_file *file)
{
    json_t *lifted = json_kept(all->arena, json_object());
    bool is_umbrella_s = false;
    VEC_EACH (const struct str, section, &all->sections) {
        const char *key = value_path_last(*section).ptr;
        json_t *map =
            (json_t *)values_find(values, str_slice(*section, 0, (size_t)(key - section->ptr)));
        json_t *own = json_object_get(map, key);
        if (json_is_null(own) && has_umbrella(all->context))
            delete_section(all);
        else if (json_is_object(own) && has_umbrella(all->context))
            set_sections(all->outer, all->context, json_kept(all->arena, json_object()));
        else if (!json_is_object(own))
            continue;
        is_umbrella_s = has_umbrella(all->context);
        json_object_update_recursive(all->weak, json_object_get(own, "global"));
        json_object_del(own, "global");
        json_object_update_recursive(lifted, own);
        json_object_del(map, key);
    }
    if (is_umbrella_s && json_object_get(values, "global")) {
        json_object_set(lifted, "global", json_object_get(values, "global"));
        json_object_del(values, "global");
    }
    if (is_umbrella_s && file)
        warn_of_unseen(all, file, values, lifted);
    json_object_update_recursive(all->outer, json_kept(all->arena, json_deep_copy(values)));
    if (!is_umbrella_s)
        json_object_update_recursive(all->own, values);
    json_object_update_recursive(all->own, lifted);
}

static void drop_covered(json_t *under, json_t *over)
{
    const char *key;
    json_t *value;
    json_object_foreach (over, key, value) {
        if (json_is_object(json_object_get(under, key)) && json_is_object(value))
            drop_covered(json_object_get(under, key), value);
        else
            json_object_del(under, key);
    }
}

/* Helm gets all globals at the top, so those of a section that an umbrella overrules must go. */
static int add_weak_globals(json_t *values, json_t *weak, const struct chart_context *context,
                            struct diags *diags)
{
    const struct package *package = &context->source.package;
    if (!json_object_size(weak))
        return 0;
    for (const struct packed_chart *above = context->chart->parent; above; above = above->parent) {
        json_t *defaults;
        if (package_defaults(&defaults, package, above, diags) < 0)
            return -1;
        drop_covered(weak, json_object_get(defaults, "global"));
    }
    json_object_update_recursive(weak, json_object_get(values, "global"));
    json_object_set(values, "global", weak);
    return 0;
}

static bool deletes_section(const struct gathering *all, struct str assignment)
{
    VEC_EACH (const struct str, section, &all->sections)
        if (str_eq(assignment, str_printf(all->arena, "%s=null", section->ptr)))
            return has_umbrella(all->context);
    return false;
}

static int take_settings(str_vec *out, struct gathering *all, const str_vec *arguments,
                         bool as_strings)
{
    struct arena *arena = all->arena;
    VEC_EACH (const struct str, argument, arguments) {
        if (setting_apply(json_kept(arena, json_object()), arena, *argument, as_strings,
                          all->diags) < 0)
            return -1;
        for (struct str rest = *argument, assignment; setting_next(&assignment, &rest);) {
            struct str own = without_section(assignment, &all->sections);
            if (!as_strings && deletes_section(all, assignment)) {
                str_vec earlier = *out;
                *out = (str_vec){0};
                VEC_EACH (const struct str, setting, &earlier)
                    if (str_starts(*setting, STR("global.")))
                        VEC_PUSH(arena, out, *setting);
                delete_section(all);
            } else if (own.len < assignment.len && str_starts(own, STR("global."))) {
                setting_apply(all->weak, arena, str_from(own, strlen("global.")), as_strings,
                              all->diags);
            } else {
                VEC_PUSH(arena, out, own);
            }
        }
    }
    return 0;
}

static int add_assumption(const struct gathering *all, struct str text)
{
    struct chart_context *context = all->context;
    struct diags *diags = all->diags;
    struct assumption assumption = {0};
    bool names_test =
        str_contains(text, STR(" ")) && str_find_byte(text, ' ') < str_find_byte(text, '=');
    const char *equals =
        names_test ? memrchr(text.ptr, '=', text.len) : memchr(text.ptr, '=', text.len);
    if (equals) {
        assumption.name = str_slice(text, 0, (size_t)(equals - text.ptr));
        assumption.value = str_from(text, assumption.name.len + 1);
    }
    if (!names_test && str_starts(assumption.name, STR(".Values.")))
        assumption.name = str_from(assumption.name, strlen(".Values."));
    bool is_true = str_is_any_case(assumption.value, "true");
    assumption.is_truth = is_true || str_is_any_case(assumption.value, "false");
    assumption.value = assumption.is_truth ? str_of(is_true ? "true" : "false") : assumption.value;
    assumption.is_exact = !assumption.is_truth;
    if (!assumption.name.len || (names_test && !assumption.is_truth)) {
        diag_error(diags, NO_LOCATION, "usage", "--assume cannot read '%.*s'", STR_ARG(text));
        return diag_fix(diags, "write KEY=VALUE, as in devops.enabled=true or mesh.provider=istio");
    }
    assumption.name = without_section(assumption.name, &all->sections);
    struct str key = value_path_last(assumption.name);
    struct str member = str_printf(all->arena, "%.*s:", STR_ARG(key));
    VEC_EACH (const struct set_file, file, &context->source.package.files) {
        if (!str_ends(file->path, STR("values.yaml")))
            continue;
        assumption.was_given |= str_contains(file->bytes, member);
        assumption.is_boolean |=
            str_contains(file->bytes, str_printf(all->arena, "%s true", member.ptr)) ||
            str_contains(file->bytes, str_printf(all->arena, "%s false", member.ptr));
    }
    VEC_PUSH(context->arena, &context->assumptions, assumption);
    return 0;
}

int given_load(struct chart_context *context, struct diags *diags)
{
    struct arena *arena = context->arena;
    struct chart_options *options = &context->options;
    struct helm_call *given = &context->given;
    struct gathering all = {.context = context,
                            .arena = arena,
                            .sections = section_names(context),
                            .own = json_kept(arena, json_object()),
                            .outer = json_kept(arena, json_object()),
                            .weak = json_kept(arena, json_object()),
                            .diags = diags};
    take_file(&all, values_of_text(arena, options->values), NULL);
    file_set files = {0};
    VEC_EACH (const struct set_file, file, &options->files_read)
        VEC_PUSH(arena, &files, *file);
    VEC_EACH (const struct str, path, &options->value_files) {
        VEC_PUSH(arena, &files, (struct set_file){*path});
        if (file_read(&VEC_LAST(&files)->bytes, arena, path->ptr, LIMIT_FILE_LEN, diags) < 0)
            return -1;
    }
    options->files_read = files;
    options->value_files = (str_vec){0};
    VEC_EACH (const struct set_file, file, &files) {
        json_t *values;
        if (values_parse(&values, arena, file->bytes, file->path.ptr, diags) < 0)
            return -1;
        take_file(&all, values, file);
    }

    *given = (struct helm_call){options->release_ns};
    if (take_settings(&given->sets, &all, &options->sets, false) < 0 ||
        take_settings(&given->set_strings, &all, &options->set_strings, true) < 0 ||
        add_weak_globals(all.own, all.weak, context, diags) < 0)
        return -1;
    given->values = values_text(arena, all.own);
    context->outer = values_text(arena, all.outer);
    VEC_EACH (const struct str, argument, &options->assumptions)
        for (struct str rest = *argument, text; setting_next(&text, &rest);)
            if (add_assumption(&all, text) < 0)
                return -1;
    return 0;
}

/* Lays the chart's own values, less the globals, over its sections in top. */
static void hand_down(json_t *top, struct arena *arena, const struct chart_context *context,
                      json_t *own)
{
    json_t *sections = json_kept(arena, json_object());
    if (json_object_get(own, "global"))
        json_object_set(top, "global", json_object_get(own, "global"));
    json_object_del(own, "global");
    /* Even an empty section changes what Helm 4 makes of a null in the umbrella's values. */
    if (json_object_size(own))
        set_sections(sections, context, own);
    json_object_update_recursive(top, sections);
}

/* Helm gets the chart's own values at the top too, where they are the conditions of dependencies,
 * and what other charts require. */
struct helm_call given_for_top(const struct chart_context *context)
{
    const struct helm_call own = context->assumed;
    struct arena *arena = context->arena;
    if (!has_umbrella(context))
        return own;
    struct helm_call call = {own.ns};
    json_t *top = values_of_text(arena, context->outer);
    hand_down(top, arena, context, values_of_text(arena, own.values));
    call.values = values_text(arena, top);
    const str_vec *from[] = {&own.sets, &own.set_strings};
    str_vec *to[] = {&call.sets, &call.set_strings};
    VEC_EACH (const struct str, section, &context->chart->sections)
        for (size_t i = 0; i < COUNT_OF(from); i++)
            VEC_EACH (const struct str, setting, from[i]) {
                VEC_PUSH(arena, to[i], *setting);
                if (!str_starts(*setting, STR("global.")))
                    VEC_PUSH(arena, to[i],
                             str_printf(arena, "%s.%.*s", section->ptr, STR_ARG(*setting)));
            }
    return call;
}
