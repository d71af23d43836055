#include "helm/metadata.h"

#include "input/document.h"

/* Helm ignores the case of a name in Chart.yaml. */
static const struct node *get_any_case(const struct node *map, const char *name)
{
    const struct node *found = node_get(map, name);
    VEC_EACH (const struct node_pair, pair, &map->pairs)
        if (!found && str_is_any_case(pair->key->text, name))
            found = pair->value;
    return found;
}

static struct str text_at(const struct node *map, const char *name)
{
    const struct node *node = get_any_case(map, name);
    return node_is_absent(node) || !node->text.len ? STR("") : node->text;
}

static struct dependency dependency_of(struct arena *arena, const struct node *entry)
{
    const struct node *tags = get_any_case(entry, "tags");
    struct str repository = text_at(entry, "repository");
    struct dependency dependency = {
        .name = text_at(entry, "name"),
        .alias = text_at(entry, "alias"),
        .version = text_at(entry, "version"),
        .imports_values = !node_is_absent(get_any_case(entry, "import-values")),
    };
    if (str_starts(repository, STR("file://")))
        dependency.folder = str_from(repository, strlen("file://"));
    for (struct str rest = text_at(entry, "condition"), path; str_next(&path, &rest, ',');)
        VEC_PUSH(arena, &dependency.conditions, str_trim(path));
    for (size_t i = 0; tags && i < tags->items.count; i++)
        VEC_PUSH(arena, &dependency.conditions,
                 str_printf(arena, "tags.%.*s", STR_ARG(tags->items.items[i]->text)));
    return dependency;
}

struct chart_metadata chart_metadata_parse(struct arena *arena, struct str chart_yaml,
                                           struct str requirements_yaml)
{
    const struct str files[] = {chart_yaml, requirements_yaml};
    struct chart_metadata metadata = {STR("")};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const struct node *root;
        /* Helm too takes the first document, and the last value of a repeated key. */
        document_parse(&root, arena, files[i], "", &(struct diags){arena});
        metadata.name = i ? metadata.name : text_at(root, "name");
        metadata.version = i ? metadata.version : text_at(root, "version");
        metadata.kube_version = i ? metadata.kube_version : text_at(root, "kubeVersion");
        metadata.is_library |= str_is(text_at(root, "type"), "library");
        const struct node *list = get_any_case(root, "dependencies");
        if (list) /* that of requirements.yaml replaces the other */
            metadata.dependencies.count = 0;
        for (size_t n = 0; list && n < list->items.count; n++)
            VEC_PUSH(arena, &metadata.dependencies, dependency_of(arena, list->items.items[n]));
    }
    return metadata;
}
