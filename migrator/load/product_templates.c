#include "load/product_templates.h"

#include "base/file.h"
#include "base/file_set.h"
#include "input/caps.h"
#include "input/document.h"
#include "input/text.h"
#include "load/baseline.h"
#include "refresh/template_text.h"
#include "rules/marks.h"
#include "stage/planned_lines.h"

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

str_vec product_templates(struct arena *arena, const char *folder)
{
    str_vec all = list_templates(arena, folder), marked = {0};
    struct diags unheard = {arena};
    struct str bytes;
    VEC_EACH (const struct str, path, &all)
        if (file_read(&bytes, arena, path->ptr, LIMIT_FILE_LEN, &unheard) == 0 &&
            str_contains(bytes, STR(ANNOTATION_MIGRATED)))
            VEC_PUSH(arena, &marked, *path);
    return marked;
}

const char *template_chart_folder(struct arena *arena, const char *template)
{
    return path_parent(arena, path_parent(arena, template));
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
static int read_template(struct sheet **out, const struct template_reader *reader, const char *path)
{
    struct arena *arena = reader->arena;
    struct input_options input = *reader->input;
    input.baseline = input.rendered = input.rev = input.path = NULL;
    input.assumptions = (argument_vec){0};
    input.accepted |= RISK_AS_RENDERED; /* its lines are what the proof is about */
    struct chart *chart = ARENA_NEW(arena, struct chart);
    struct revision revision;
    struct diags aside = {arena};
    if (baseline_read(chart, &revision, arena, &input, path, &aside) != STATUS_OK) {
        diags_append(reader->diags, &aside);
        return -1;
    }
    struct layer *layer = arena_copy(arena, chart_layer(arena, chart), 1, sizeof *layer);
    if (read_marks(layer, reader, chart) < 0)
        return -1;
    *out = sheet_of_chart(arena, chart, layer, reader->baseline);
    (*out)->migrated = (*out)->is_template = true;
    (*out)->file = path;
    return 0;
}

int product_chart_read(sheet_vec *sheets, const struct template_reader *reader, const char *folder)
{
    str_vec paths = product_templates(reader->arena, folder);
    VEC_EACH (const struct str, path, &paths) {
        struct sheet *sheet;
        if (read_template(&sheet, reader, path->ptr) < 0)
            return -1;
        size_t place = 0;
        while (place < sheets->count &&
               !str_eq(sheets->items[place]->layer->migrated_as, sheet->layer->migrated_as))
            place++;
        if (place == sheets->count) {
            VEC_PUSH(reader->arena, sheets, sheet);
        } else if (!sheets->items[place]->is_template) {
            sheet->rendering = sheets->items[place];
            sheets->items[place] = sheet;
        }
    }
    return 0;
}

static int copy_file(file_set *files, const struct template_reader *reader, const char *folder,
                     struct str name)
{
    struct set_file file = {name};
    int status = file_read(&file.bytes, reader->arena, path_join(reader->arena, folder, name.ptr),
                           LIMIT_FILE_LEN, reader->diags);
    VEC_PUSH(reader->arena, files, file);
    return status;
}

int product_template_reread(struct sheet **out, const struct template_reader *reader,
                            const struct sheet *sheet, struct str template, struct str values)
{
    struct arena *arena = reader->arena;
    const char *folder = template_chart_folder(arena, sheet->file), *copy;
    struct str name = str_printf(arena, "templates/%s", strrchr(sheet->file, '/') + 1);
    file_set files = {0};
    VEC_PUSH(arena, &files, (struct set_file){name, template});
    VEC_PUSH(arena, &files, (struct set_file){STR("values.yaml"), values});
    int status = copy_file(&files, reader, folder, STR("Chart.yaml"));
    str_vec others = list_templates(arena, folder);
    VEC_EACH (const struct str, path, &others)
        if (strrchr(path->ptr, '/')[1] == '_')
            status |= copy_file(&files, reader, folder,
                                str_printf(arena, "templates%s", strrchr(path->ptr, '/')));
    struct arena scratch = {0};
    if (status < 0 || folder_temporary(&copy, &scratch, reader->diags) < 0 ||
        file_set_write(&files, copy, reader->diags) < 0 ||
        read_template(out, reader, path_join(arena, copy, name.ptr)) < 0)
        status = -1;
    arena_release(&scratch);
    if (status == 0)
        (*out)->file = sheet->file;
    return status;
}
