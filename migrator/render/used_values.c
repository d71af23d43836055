#include "render/used_values.h"

#include "helm/values.h"
#include "render/given.h"
#include "render/narrow.h"
#include "render/null_defaults.h"
#include "render/obstacles.h"
#include "render/rendering.h"

static bool overlaps(struct str path, const str_vec *paths)
{
    VEC_EACH (const struct str, other, paths)
        if (value_path_may_hold(*other, path) || value_path_may_hold(path, *other))
            return true;
    return false;
}

static str_vec used_settings(struct arena *arena, const str_vec *settings,
                             const struct usage *usage)
{
    str_vec kept = {0};
    VEC_EACH (const struct str, setting, settings)
        if (overlaps(setting_path(arena, *setting), &usage->whole.keys))
            VEC_PUSH(arena, &kept, str_copy(arena, *setting));
    return kept;
}

/* The settings go in too, since one that is left out may have made some value true. */
static json_t *used_of(struct arena *arena, struct str values, const struct helm_call *given,
                       const struct usage *usage)
{
    json_t *all = values_of_text(arena, values);
    settings_apply(all, arena, given, &(struct diags){arena});
    return narrow_values(arena, all, usage, MEMBERS_MARKED);
}

static struct usage usage_of_chart(struct arena *arena, const struct chart_context *context)
{
    struct usage usage = context_usage(context, arena);
    if (!context->chart)
        return usage;
    /* Only then does a later command render the other templates too. */
    if (context->others_change_values || usage.reaches_all)
        VEC_EACH (const struct library_file, file, &context->files)
            usage_add_pieces(&usage, &file->tree.pieces);
    VEC_EACH (const struct packed_chart *const, each, &context->source.package.charts)
        VEC_EACH (const struct str, path, &(*each)->conditions) {
            intern_add(&usage.values, *path, NULL);
            /* The chart's section was taken off the values given. */
            intern_add(&usage.values, package_own_path(context->chart, *path), NULL);
        }
    return usage;
}

struct chart_options used_options(struct arena *arena, const struct chart_context *context)
{
    struct chart_options options = context->options;
    struct usage usage = usage_of_chart(arena, context);
    const struct helm_call *given = &context->given;
    options.sets = used_settings(arena, &given->sets, &usage);
    options.set_strings = used_settings(arena, &given->set_strings, &usage);
    options.values = given_values_text(arena, context, used_of(arena, given->values, given, &usage),
                                       used_of(arena, context->outer, given, &usage));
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
    const json_t *values = NULL;
    usage_add_text(&usage, template_text);
    if (usage.values.keys.count &&
        ((!context->uses_helm && obstacles_in_values(context, &usage, diags) < 0) ||
         context_find_values(&values, context, given, diags) < 0))
        return -1;
    json_t *all = values ? json_kept(arena, json_deep_copy(values)) : NULL;
    if (all && !given && null_defaults_restore(all, context, diags) < 0)
        return -1;
    const json_t *used = narrow_values(arena, all, &usage, MEMBERS_NAMED);
    *out = json_object_size(used) ? values_text(arena, used) : STR("{}");
    return 0;
}
