#include "commands/refresh/rule_file.h"

#include "base/file.h"
#include "commands/refresh/manifest_edit.h"
#include "emit/manifests.h"
#include "input/caps.h"
#include "input/manifest.h"

#include <sys/stat.h>

struct sheet *rule_file_sheet(struct arena *arena, struct str bytes, const struct sheet *deployed,
                              struct str kvs_separator)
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
        struct sheet *sheet = sheet_of_layer(arena, found);
        sheet_line_vec lines = sheet->lines;
        *sheet = *deployed;
        sheet->lines = lines;
        return sheet;
    }
    return NULL;
}

void rule_file_attach(struct sheet *sheet, struct arena *arena, const struct configmap *configmap,
                      struct str kvs_separator)
{
    const char *file = configmap->loc.file;
    struct diags unheard = {arena};
    struct stat info;
    struct str bytes;
    if (!file || configmap->uid.len || stat(file, &info) < 0 || !S_ISREG(info.st_mode) ||
        !(sheet->migrated || str_ends(configmap->name, STR("-rules")) ||
          str_ends(configmap->name, STR("-override"))) ||
        file_read(&bytes, arena, file, LIMIT_FILE_LEN, &unheard) < 0)
        return;
    sheet->migrated |= str_contains(bytes, STR(MANIFEST_TITLE));
    sheet->file = file;
    const struct sheet *in_file = rule_file_sheet(arena, bytes, sheet, kvs_separator);
    if (!in_file || sheet_minus(arena, sheet, in_file).count ||
        sheet_minus(arena, in_file, sheet).count)
        sheet->file = NULL;
}
