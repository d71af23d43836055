#include "rollout/status_patch.h"

#include "base/timestamp.h"
#include "base/utf8.h"
#include "json/build.h"

#include <inttypes.h>

/* A message quotes a rule, and all annotations together must stay under 256 KiB. */
enum { MAX_ANNOTATION_LEN = 1024, MAX_STEM_LEN = 200 };

/* The API server takes "0", like "", to mean any version. */
static bool has_version(const struct configmap *configmap)
{
    return configmap->resource_version.len && !str_is(configmap->resource_version, "0");
}

bool status_patch_is_guarded(const struct configmap *configmap)
{
    return configmap->uid.len && has_version(configmap);
}

static struct str shortened(struct arena *arena, struct str text)
{
    if (text.len <= MAX_ANNOTATION_LEN)
        return text;
    text.len = utf8_valid_len(str_slice(text, 0, MAX_ANNOTATION_LEN));
    return str_printf(arena, "%.*s...", STR_ARG(text));
}

static struct str message_of(struct arena *arena, const struct source *source)
{
    bool falls_back = source->status == SOURCE_REJECTED && source->layer;
    return str_printf(arena, "%.*s%s", STR_ARG(shortened(arena, source->message)),
                      falls_back ? "; the last accepted version stays in force" : "");
}

static struct str weight_of(struct arena *arena, const struct source *source)
{
    if (source->weight >= 0)
        return str_printf(arena, "%" PRId64, source->weight);
    return shortened(arena, member_value(&source->configmap->annotations, ANNOTATION_WEIGHT));
}

struct str status_patch_text(struct arena *arena, const struct source *source, int64_t now)
{
    const struct configmap *configmap = source->configmap;
    json_t *metadata = JSON_PACK("{}"), *annotations = JSON_PACK("{}");
    if (configmap->uid.len)
        json_put(metadata, "uid", json_text(configmap->uid));
    if (has_version(configmap))
        json_put(metadata, "resourceVersion", json_text(configmap->resource_version));
    json_put(annotations, ANNOTATION_STATUS, json_string(source_status_name(source->status)));
    json_put(annotations, ANNOTATION_MESSAGE, json_text(message_of(arena, source)));
    json_put(annotations, ANNOTATION_OBSERVED_WEIGHT, json_text(weight_of(arena, source)));
    json_put(annotations, ANNOTATION_OBSERVED_HASH, json_text(source->hash));
    json_put(annotations, ANNOTATION_PROCESSED_AT, json_text(timestamp_text(arena, now)));
    json_put(metadata, "annotations", annotations);
    return json_finish(arena, JSON_PACK("{so}", "metadata", metadata), JSON_INDENTED);
}

const char *status_patch_file_name(struct arena *arena, const struct configmap *configmap)
{
    /* A namespace has no dots, and no name has an underscore, so two sources never share a file. */
    struct str stem =
        str_printf(arena, "%.*s.%.*s", STR_ARG(configmap->ns), STR_ARG(configmap->name));
    if (stem.len > MAX_STEM_LEN)
        stem = str_printf(arena, "%.*s_%016" PRIx64, MAX_STEM_LEN, stem.ptr, str_hash(stem));
    return str_printf(arena, "%s.json", stem.ptr).ptr;
}
