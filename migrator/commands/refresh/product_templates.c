#include "commands/refresh/product_templates.h"

#include "base/file.h"
#include "base/file_set.h"
#include "commands/refresh/rule_file.h"
#include "commands/refresh/template_text.h"
#include "helm/package.h"
#include "input/caps.h"
#include "input/document.h"
#include "input/text.h"
#include "load/baseline.h"
#include "migration/planned_lines.h"
#include "rules/marks.h"
#include "ship/chart_files.h"

#include <dirent.h>

/* Sorted paths of the files in a chart's templates. */
static str_vec list_templates(struct arena *arena, const char *folder)
{
    const char *templates = path_join(arena, folder, "templates");
    str_vec paths = {0};
    DIR *dir = opendir(templates);
    for (struct dirent *entry; dir && (entry = readdir(dir));)
        if (entry->d_name[0] != '.')
            VEC_PUSH(arena, &paths, str_of(path_join(arena, templates, entry->d_name)));
    if (dir)
        closedir(dir);
    VEC_SORT(&paths, str_compare_items);
    return paths;
}

static str_vec product_templates(struct arena *arena, const char *folder)
{
    str_vec all = list_templates(arena, folder), marked = {0};
    struct diags unheard = {arena};
    struct str bytes;
    VEC_EACH (const struct str, path, &all)
        if (file_read(&bytes, arena, path->ptr, LIMIT_FILE_LEN, &unheard) <
                0 || /* its reader says why */

            str_contains(bytes, STR(ANNOTATION_MIGRATED)))
            VEC_PUSH(arena, &marked, *path);
    return marked;
}

const char *template_chart_folder(struct arena *arena, const char *template)
{
    return path_parent(arena, path_parent(arena, template));
}

static bool is_own_chart(struct arena *arena, const char *folder)
{
    return str_ends(str_of(path_real(arena, folder)), STR("/" PRODUCT_CHART_FOLDER));
}

static int read_marks(struct layer *layer, const struct template_reader *reader,
                      const struct chart *chart)
{
    struct arena *arena = reader->arena;
    struct text text;
    const struct node *document;
    if (text_decode(&text, arena, chart->bytes, chart->file, reader->diags) < 0)
        return -1;
    /* Literal braces must come through the mask, so another character stands in for them. */
    struct str yaml =
        template_masked(arena, str_replace(arena, text.utf8, STR(TEMPLATE_BRACES), STR("\uE000")));
    if (document_parse(&document, arena, yaml, chart->file, reader->diags) < 0)
        return -1;
    const struct node *annotations = node_get(node_get(document, "metadata"), "annotations");
    layer->is_baseline = false;
    member_vec marks = {0};
    for (size_t i = 0; annotations && i < annotations->pairs.count; i++) {
        const struct node_pair *pair = &annotations->pairs.items[i];
        VEC_PUSH(arena, &marks,
                 (struct member){pair->key->text, str_replace(arena, node_string(pair->value),
                                                              STR("\uE000"), STR("{{"))});
    }
    layer_read_marks(layer, &marks);
    return 0;
}

/* Warnings are left out: most would be about values that only the etcd-sync chart uses. */
static int read_template(struct file_layer **out, const struct template_reader *reader,
                         const char *path)
{
    struct arena *arena = reader->arena;
    struct input_options input = *reader->input;
    input.baseline = input.rendering_file = input.rev = input.path = NULL;
    input.assumptions = (argument_vec){0};
    input.accepted |= RISK_AS_RENDERED; /* its lines are what the proof is about */
    struct chart *chart = ARENA_NEW(arena, struct chart);
    struct revision revision;
    struct diags aside = diags_aside(reader->diags);
    if (baseline_read(chart, &revision, arena, &input, path, &aside) != STATUS_OK) {
        diags_append(reader->diags, &aside);
        return -1;
    }
    struct layer *layer = arena_copy(arena, chart_layer(arena, chart), 1, sizeof *layer);
    if (read_marks(layer, reader, chart) < 0)
        return -1;
    *out = file_layer_of_chart(arena, chart, layer, reader->baseline);
    (*out)->migrated = (*out)->is_template = true;
    (*out)->follows_values = layer->uses_values || reader->follows_values ||
                             is_own_chart(arena, template_chart_folder(arena, path));
    (*out)->read_with = reader->input;
    (*out)->file = path;
    return 0;
}

/* The layer as the configmap.yaml beside a chart of the product's own has it, or NULL. */
static const struct file_layer *review_copy(const struct template_reader *reader,
                                            const char *folder, const struct file_layer *template)
{
    struct arena *arena = reader->arena;
    struct file_layer wanted = {.layer = template->layer,
                                .migrated = true,
                                .file =
                                    path_join(arena, path_parent(arena, folder), "configmap.yaml")};
    struct str bytes;
    if (!is_own_chart(arena, folder) ||
        file_read(&bytes, arena, wanted.file, LIMIT_FILE_LEN, &(struct diags){arena}) < 0)
        return NULL;
    return rule_file_layer(arena, bytes, &wanted, str_of(reader->input->kvs_separator));
}

int product_chart_read(file_layer_vec *layers, const struct template_reader *reader,
                       const char *folder)
{
    str_vec paths = product_templates(reader->arena, folder);
    VEC_EACH (const struct str, path, &paths) {
        struct file_layer *file_layer;
        if (read_template(&file_layer, reader, path->ptr) < 0)
            return -1;
        size_t place = 0;
        while (place < layers->count &&
               !str_eq(layers->items[place]->layer->migrated_as, file_layer->layer->migrated_as))
            place++;
        if (place == layers->count) {
            VEC_PUSH(reader->arena, layers, file_layer);
        } else {
            layers->items[place] = file_layer;
        }
        file_layer->rendering = review_copy(reader, folder, file_layer);
    }
    return 0;
}

static void put_file(file_set *files, struct arena *arena, struct str path, struct str bytes)
{
    if (!file_set_find(files, path))
        VEC_PUSH(arena, files, (struct set_file){path});
    file_set_find(files, path)->bytes = bytes;
}

int product_template_reread(struct file_layer **out, const struct template_reader *reader,
                            const struct file_layer *file_layer, struct str template,
                            struct str values)
{
    struct arena *arena = reader->arena;
    const char *copy;
    struct str name = str_printf(arena, "templates/%s", path_name(file_layer->file));
    struct package package;
    if (package_load(&package, &(struct file_tree){arena},
                     template_chart_folder(arena, file_layer->file), NULL, reader->diags) < 0)
        return -1;
    put_file(&package.files, arena, name, template);
    put_file(&package.files, arena, STR("values.yaml"), values);
    struct arena scratch = {0};
    int status = folder_temporary(&copy, &scratch, reader->diags) < 0 ||
                         file_set_write(&package.files, copy, reader->diags) < 0
                     ? -1
                     : read_template(out, reader, path_join(arena, copy, name.ptr));
    arena_release(&scratch);
    if (status == 0)
        (*out)->file = file_layer->file;
    return status;
}
