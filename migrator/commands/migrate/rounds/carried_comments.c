#include "commands/migrate/rounds/carried_comments.h"

#include "base/file.h"
#include "input/document.h"
#include "input/text.h"

#include <sys/stat.h>

/* Far more than two ConfigMaps can hold. A larger file is a dump. */
enum { MAX_MANIFEST_LEN = 4 * CONFIGMAP_MAX_DATA_LEN };

static void add_comment(rule_vec *comments, struct arena *arena, enum rule_kind kind,
                        struct str line)
{
    if (str_starts(str_trim(line), STR("#")))
        VEC_PUSH(arena, comments, (struct rule){kind, str_copy(arena, str_trim(line))});
}

/* One that is indented further belongs to the value before. */
static bool is_comment_of(struct str line, const struct node *key)
{
    return str_starts(str_trim(line), STR("#")) && str_find_byte(line, '#') < key->loc.column;
}

static void read_key(rule_vec *comments, struct arena *arena, const str_vec *lines,
                     const struct node_pair *pair)
{
    enum rule_kind kind = kind_of_data_key(pair->key->text);
    size_t end = pair->key->loc.line - 1, start = end;
    if (kind == KIND_COUNT || end > lines->count)
        return;
    while (start && is_comment_of(lines->items[start - 1], pair->key))
        start--;
    for (size_t i = start; i < end; i++)
        add_comment(comments, arena, kind, lines->items[i]);
    for (struct str line, rest = node_string(pair->value); str_next(&line, &rest, '\n');)
        add_comment(comments, arena, kind, line);
}

static void read_file(struct planned_configmap *configmap, struct arena *arena, const char *file)
{
    struct arena scratch = {0};
    struct diags unheard = {&scratch};
    struct stat info;
    struct str bytes;
    struct text text;
    node_vec documents = {0};
    if (file && stat(file, &info) == 0 && S_ISREG(info.st_mode) &&
        info.st_size < MAX_MANIFEST_LEN &&
        file_read(&bytes, &scratch, file, MAX_MANIFEST_LEN, &unheard) == 0 &&
        text_decode(&text, &scratch, bytes, file, &unheard) == 0 &&
        documents_parse(&documents, &scratch, bytes, file, &unheard) == 0) {
        str_vec lines = {0};
        for (struct str line, rest = text.utf8; text_next_line(&line, &rest);)
            VEC_PUSH(&scratch, &lines, line);
        VEC_EACH (const struct node *const, document, &documents) {
            const struct node *data = node_get(*document, "data");
            if (data && str_eq(node_string(node_get(node_get(*document, "metadata"), "name")),
                               configmap->name))
                VEC_EACH (const struct node_pair, pair, &data->pairs)
                    read_key(&configmap->carried_comments, arena, &lines, pair);
        }
    }
    arena_release(&scratch);
}

void carry_comments(struct migration *migration, struct arena *arena, const struct ruleset *others,
                    const struct outdir *outdir)
{
    VEC_EACH (struct product, product, &migration->products) {
        VEC_EACH (struct planned_configmap, configmap, &product->configmaps) {
            if (!configmap->existed)
                continue;
            const struct layer *layer =
                ruleset_find(others, layer_id(arena, configmap->ns, configmap->name));
            read_file(configmap, arena, layer ? layer->loc.file : NULL);
            const char *earlier =
                str_printf(arena, "products/%s/configmap.yaml", product->name.ptr).ptr;
            if (!configmap->carried_comments.count)
                read_file(configmap, arena, outdir_previous(outdir, earlier));
        }
    }
}
