/* The two limits on a ConfigMap's size. */
#include "lint/checks.h"

#define LAST_APPLIED "kubectl.kubernetes.io/last-applied-configuration"
#define LAST_APPLIED_FRAME                                     \
    "{\"apiVersion\":\"v1\",\"data\":,\"kind\":\"ConfigMap\"," \
    "\"metadata\":{\"annotations\":,\"name\":\"\",\"namespace\":\"\"}}\n"

/* In quotes, as Go's encoder writes it. */
static size_t json_len(struct str text)
{
    size_t len = text.len + 2;
    for (size_t i = 0; i < text.len; i++) {
        unsigned char byte = text.ptr[i];
        bool short_escape =
            byte == '"' || byte == '\\' || (byte && byte < ' ' && strchr("\b\f\n\r\t", byte));
        if (short_escape)
            len += 1;
        else if (byte < ' ' || byte == '<' || byte == '>' || byte == '&')
            len += 5;
    }
    return len;
}

static size_t json_map_len(const member_vec *members)
{
    size_t len = 0;
    VEC_EACH (const struct member, member, members)
        if (!str_is(member->key, LAST_APPLIED))
            len += json_len(member->key) + json_len(member->value) + strlen(":,");
    return len ? len + 1 : strlen("{}");
}

/* The size of the annotations once client-side apply has put its copy of the object among them. */
static size_t applied_annotations_len(const struct configmap *configmap)
{
    size_t len = strlen(LAST_APPLIED LAST_APPLIED_FRAME) + configmap->ns.len + configmap->name.len +
                 json_map_len(&configmap->data) + json_map_len(&configmap->annotations);
    if (configmap->labels.count)
        len += strlen("\"labels\":,") + json_map_len(&configmap->labels);
    if (configmap->binary_data.count)
        len += strlen("\"binaryData\":,") + json_map_len(&configmap->binary_data);
    VEC_EACH (const struct member, annotation, &configmap->annotations)
        if (!str_is(annotation->key, LAST_APPLIED))
            len += annotation->key.len + annotation->value.len;
    return len;
}

static size_t data_len(const struct configmap *configmap)
{
    size_t len = 0;
    VEC_EACH (const struct member, member, &configmap->data)
        len += member->value.len;
    VEC_EACH (const struct member, member, &configmap->binary_data)
        len += member->value.len / 4 * 3; /* it is written in base64 */
    return len;
}

void lint_size(struct lint *lint, const struct source *source)
{
    const struct configmap *configmap = source->configmap;
    if (source->status == SOURCE_UNSELECTED)
        return;
    size_t stored_len = data_len(configmap), applied_len = applied_annotations_len(configmap);
    if (stored_len > CONFIGMAP_MAX_DATA_LEN) {
        lint_report(lint, LINT_DATA_LIMIT, configmap->loc,
                    "%.*s holds %zu bytes of data, and the API server takes 1 MiB (%d)",
                    STR_ARG(source->id), stored_len, CONFIGMAP_MAX_DATA_LEN);
        diag_set_fix(lint->diags, "split it, and prove the split with 'syncrules diff'");
    } else if (applied_len > CONFIGMAP_MAX_ANNOTATIONS_LEN) {
        lint_report(lint, LINT_APPLY_LIMIT, configmap->loc,
                    "'kubectl apply' would copy %.*s into %zu bytes of annotations, and the API "
                    "server takes 256 KiB (%d)",
                    STR_ARG(source->id), applied_len, CONFIGMAP_MAX_ANNOTATIONS_LEN);
        diag_set_fix(lint->diags, "use 'kubectl apply --server-side', or split it");
    }
}
