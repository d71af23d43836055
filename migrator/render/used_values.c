#include "render/used_values.h"

#include "helm/values.h"

static bool overlaps(struct str path, const str_vec *paths)
{
    VEC_EACH (const struct str, other, paths)
        if (value_path_holds(*other, path) || value_path_holds(path, *other))
            return true;
    return false;
}

/* Applies the settings to all, and gives those that touch a used value. */
static str_vec narrow_settings(json_t *all, struct arena *arena, const str_vec *settings,
                               bool as_strings, const struct usage *usage)
{
    str_vec kept = {0};
    VEC_EACH (const struct str, setting, settings) {
        setting_apply(all, arena, *setting, as_strings, &(struct diags){arena});
        if (overlaps(setting_path(arena, *setting), &usage->values.keys))
            VEC_PUSH(arena, &kept, str_copy(arena, *setting));
    }
    return kept;
}

static struct usage usage_of_chart(struct arena *arena, const struct chart_context *context)
{
    struct usage usage = context_usage(context, arena, &context->tree);
    if (!context->chart)
        return usage;
    /* Only then does a later command render the other templates too. */
    if (context->others_change_values || usage.reaches_all)
        VEC_EACH (const struct library_file, file, &context->files)
            usage_add_pieces(&usage, &file->tree.pieces);
    VEC_EACH (const struct packed_chart *const, each, &context->source.package.charts)
        VEC_EACH (const struct str, path, &(*each)->conditions) {
            const char *dot = memchr(path->ptr, '.', path->len);
            intern_add(&usage.tested, *path, NULL);
            if (dot && *each == context->chart) /* its section was taken off the values given */
                intern_add(&usage.tested, str_from(*path, (size_t)(dot - path->ptr) + 1), NULL);
        }
    return usage;
}

struct chart_options used_options(struct arena *arena, const struct chart_context *context)
{
    struct chart_options options = context->options;
    struct usage usage = usage_of_chart(arena, context);
    json_t *from_files = values_of_text(arena, context->given.values);
    json_t *all = values_of_text(arena, context->given.values);
    json_t *used = json_kept(arena, json_object());
    options.sets = narrow_settings(all, arena, &context->given.sets, false, &usage);
    options.set_strings = narrow_settings(all, arena, &context->given.set_strings, true, &usage);
    VEC_EACH (const struct str, path, &usage.tested.keys) {
        bool is_used_whole = false;
        VEC_EACH (const struct str, other, &usage.values.keys)
            is_used_whole |= value_path_holds(*other, *path);
        if (!is_used_whole)
            values_copy(used, all, *path, true);
    }
    VEC_EACH (const struct str, path, &usage.values.keys)
        values_copy(used, from_files, *path, false);
    options.values = values_text(arena, used);
    options.value_files = (str_vec){0};
    if (context->chart && context->chart->parent)
        options.umbrella = str_of(context->source.package.top);
    options.from_plan = true;
    return options;
}

int used_values(struct str *out, struct arena *arena, struct chart_context *context,
                struct str template_text, bool given, struct diags *diags)
{
    struct usage usage = usage_create(arena, NULL);
    json_t *used = json_kept(arena, json_object());
    usage_add_text(&usage, template_text);
    bool uses_any = usage.values.keys.count || usage.tested.keys.count;
    if (!given && uses_any && context_find_defaults(context, diags) < 0)
        return -1;
    const json_t *values = context->defaults;
    if (given && uses_any && context_find_values(&values, context, diags) < 0)
        return -1;
    VEC_EACH (const struct str, path, &usage.tested.keys)
        values_copy(used, values, *path, json_is_object(values_find(values, *path)));
    VEC_EACH (const struct str, path, &usage.values.keys)
        values_copy(used, values, *path, false);
    values_drop_needless_marks(used);
    *out = json_object_size(used) ? values_text(arena, used) : STR("{}");
    return 0;
}
