/* Slips in a ConfigMap around its rules, which the API server takes without a word. */
#include "lint/checks.h"

#include "base/suggest.h"

/* The member whose key is the wanted one or a near miss, or NULL. */
static const struct member *find_alike(const member_vec *members, struct str wanted)
{
    struct str name = str_from(wanted, str_find_byte(wanted, '/'));
    VEC_EACH (const struct member, member, members) {
        struct suggestion suggestion = {member->key};
        suggestion_offer(&suggestion, wanted);
        if ((suggestion.best.len && suggestion.distance <= 3) ||
            (str_starts(member->key, STR("etcd")) && str_contains(member->key, STR("sync")) &&
             str_ends(member->key, name)))
            return member;
    }
    return NULL;
}

static bool means_off(struct str value)
{
    static const char *const words[] = {"false", "False", "FALSE", "no", "off", "0", "disabled"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (str_is(value, words[i]))
            return true;
    return false;
}

void lint_label(struct lint *lint, const struct source *source)
{
    if (source->status != SOURCE_UNSELECTED)
        return;
    const struct configmap *configmap = source->configmap;
    const struct member *exact = member_find(&configmap->labels, STR(LABEL_ENABLED));
    const struct member *label = exact ? exact : find_alike(&configmap->labels, STR(LABEL_ENABLED));
    const struct member *found =
        label ? label : find_alike(&configmap->annotations, STR(LABEL_ENABLED));
    if (!found || means_off(found->value))
        return;
    lint_report(lint, LINT_MISSPELT_LABEL, found->loc,
                "%.*s is not a source: it has the %s %.*s: \"%.*s\"", STR_ARG(source->id),
                label ? "label" : "annotation", STR_ARG(found->key), STR_ARG(found->value));
    diag_set_fix(lint->diags, "did you mean the label " LABEL_ENABLED ": \"true\"?");
}

void lint_weight(struct lint *lint, const struct source *source)
{
    const struct configmap *configmap = source->configmap;
    if (source->status == SOURCE_UNSELECTED ||
        member_find(&configmap->annotations, STR(ANNOTATION_WEIGHT)))
        return;
    const struct member *annotation = find_alike(&configmap->annotations, STR(ANNOTATION_WEIGHT));
    const struct member *found =
        annotation ? annotation : find_alike(&configmap->labels, STR(ANNOTATION_WEIGHT));
    if (!found)
        return;
    lint_report(lint, LINT_MISSPELT_WEIGHT, found->loc,
                "%.*s has weight 0: the %s %.*s is not read", STR_ARG(source->id),
                annotation ? "annotation" : "label", STR_ARG(found->key));
    diag_set_fix(lint->diags, "did you mean the annotation " ANNOTATION_WEIGHT "?");
}

void lint_placement(struct lint *lint, const struct source *source)
{
    const struct configmap *configmap = source->configmap;
    if (source->status == SOURCE_UNSELECTED)
        return;
    if (configmap->ns_missing) {
        lint_report(lint, LINT_MISSING_NAMESPACE, configmap->loc,
                    "%.*s names no namespace; '%.*s' is assumed, and the layer order depends on it",
                    STR_ARG(configmap->name), STR_ARG(configmap->ns));
        diag_set_fix(lint->diags, "set metadata.namespace");
    }
    const struct member *hook = member_find(&configmap->annotations, STR("helm.sh/hook"));
    if (hook) {
        lint_report(
            lint, LINT_HELM_HOOK, hook->loc,
            "%s is a Helm hook, so its rules are gone whenever Helm deletes it or makes it anew",
            source->id.ptr);
        diag_set_fix(lint->diags, "remove the helm.sh/hook annotations");
    }
    VEC_EACH (const struct member, member, &configmap->binary_data) {
        if (kind_of_data_key(member->key) == KIND_COUNT)
            continue;
        lint_report(lint, LINT_BINARY_DATA, member->loc,
                    "%.*s is in binaryData, where rules are not read", STR_ARG(member->key));
        diag_set_fix(lint->diags, "move it to data, as plain text");
    }
}
