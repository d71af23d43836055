#include "commands/refresh/rule_file.h"

#include "base/file.h"
#include "commands/refresh/manifest_edit.h"
#include "emit/manifests.h"
#include "input/caps.h"
#include "input/manifest.h"

#include <sys/stat.h>

struct file_layer *rule_file_layer(struct arena *arena, struct str bytes,
                                   const struct file_layer *deployed, struct str kvs_separator)
{
    const struct layer *wanted = deployed->layer;
    struct diags unheard = {arena};
    configmap_vec configmaps = {0};
    if (manifest_parse(&configmaps, arena, bytes, deployed->file, &unheard) < 0)
        return NULL;
    VEC_EACH (const struct configmap, configmap, &configmaps) {
        struct source source;
        source_judge(&source, arena, configmap, &(struct source_options){STR("/"), kvs_separator},
                     &unheard);
        const struct layer *found = source.layer;
        if (!found || found->weight != wanted->weight ||
            !(str_eq(found->id, wanted->id) ||
              (found->migrated_as.len && str_eq(found->migrated_as, wanted->migrated_as))))
            continue;
        struct file_layer *file_layer = file_layer_of_layer(arena, found);
        file_line_vec lines = file_layer->lines;
        *file_layer = *deployed;
        file_layer->lines = lines;
        return file_layer;
    }
    return NULL;
}

void rule_file_attach(struct file_layer *file_layer, struct arena *arena,
                      const struct configmap *configmap, struct str kvs_separator)
{
    const char *file = configmap->loc.file;
    struct diags unheard = {arena};
    struct stat info;
    struct str bytes;
    if (!file || configmap->uid.len || stat(file, &info) < 0 || !S_ISREG(info.st_mode) ||
        !(file_layer->migrated || str_ends(configmap->name, STR("-rules")) ||
          str_ends(configmap->name, STR("-override"))) ||
        file_read(&bytes, arena, file, LIMIT_FILE_LEN, &unheard) < 0)
        return;
    file_layer->migrated |= str_contains(bytes, STR(MANIFEST_TITLE));
    file_layer->file = file;
    const struct file_layer *in_file = rule_file_layer(arena, bytes, file_layer, kvs_separator);
    if (!in_file || file_layer_minus(arena, file_layer, in_file).count ||
        file_layer_minus(arena, in_file, file_layer).count)
        file_layer->file = NULL;
}
