#include "events/stored_configmaps.h"

#include "base/utf8.h"
#include "events/store_reader.h"
#include "input/caps.h"
#include "kube/keyring.h"

#include <inttypes.h>

static const struct field labels = {"labels", 11, .repeated = true},
                          annotations = {"annotations", 12, .repeated = true},
                          data = {"data", 2, .repeated = true},
                          binary_data = {"binaryData", 3, .repeated = true};

static member_vec read_members(struct decoder *decoder, struct str structure,
                               const struct field *field)
{
    member_vec members = {0};
    struct str map, key, value;
    decode_fields(&map, decoder, structure, field, 1);
    for (struct items items = decode_map(decoder, map, field);
         decode_next_pair(&key, &value, &items);)
        VEC_PUSH(decoder->arena, &members, (struct member){key, decode_text(decoder, value)});
    return members;
}

static bool has_our_key(const member_vec *members)
{
    VEC_EACH (const struct member, member, members)
        if (str_starts(member->key, STR(ANNOTATION_PREFIX)) ||
            kind_of_data_key(member->key) != KIND_COUNT)
            return true;
    return false;
}

static void keep_members(member_vec *members, struct arena *arena, struct location loc,
                         bool with_values)
{
    member_vec kept = {0};
    VEC_EACH (const struct member, member, members)
        VEC_PUSH(arena, &kept,
                 (struct member){.key = str_copy(arena, member->key),
                                 .value = with_values ? str_copy(arena, member->value) : STR(""),
                                 .loc = loc,
                                 .style = STYLE_QUOTED});
    *members = kept;
}

static int locate_lines(struct member *member, struct arena *arena, struct diags *diags)
{
    const char *file = str_printf(arena, "%s/%s", member->loc.file, member->key.ptr).ptr;
    VEC(struct location) locs = {0};
    member->loc = (struct location){file};
    for (struct str rest = member->value, line; str_next(&line, &rest, '\n');) {
        struct location loc = {.file = file, .line = (uint32_t)locs.count + 1, .column = 1};
        VEC_PUSH(arena, &locs, loc);
        if (line.len <= LIMIT_RULE_LEN && utf8_valid(line))
            continue;
        diag_error(diags, loc, "invalid-line", "this line is not UTF-8, or is longer than %d bytes",
                   LIMIT_RULE_LEN);
        return diag_fix(diags, "mend the ConfigMap in the cluster, and take another backup");
    }
    member->line_locs = locs.items;
    return 0;
}

struct reader {
    struct stored_configmaps *out;
    struct arena *arena;
    const struct store *store;
    const char *file;
    const struct source_options *selection;
    struct diags *diags;
};

/* Moves what the ConfigMap borrows into the reader's arena. */
static int keep_related(struct configmap *configmap, struct reader *reader, bool is_source)
{
    struct arena *arena = reader->arena;
    configmap->loc.file =
        str_printf(arena, "%s:%s", reader->file, configmap_id(arena, configmap).ptr).ptr;
    configmap->uid = str_copy(arena, configmap->uid);
    keep_members(&configmap->labels, arena, configmap->loc, true);
    keep_members(&configmap->annotations, arena, configmap->loc, true);
    keep_members(&configmap->data, arena, configmap->loc, is_source);
    keep_members(&configmap->binary_data, arena, configmap->loc, false);
    int status = 0;
    VEC_EACH (struct member, member, &configmap->data)
        status |= locate_lines(member, arena, reader->diags);
    reader->out->source_count += is_source;
    return status;
}

static int add_configmap(struct reader *reader, struct arena *scratch, const struct record *record,
                         struct key_place place)
{
    struct stored_configmaps *out = reader->out;
    struct object object = object_read(scratch, store_value(scratch, reader->store, record));
    struct configmap brief = {.ns = place.ns, .name = place.name, .loc = {reader->file}};
    struct configmap whole = brief;
    whole.labels = read_members(&object.decoder, object.metadata, &labels);
    bool is_source = source_is_selected(&whole, reader->selection);
    bool is_ours = is_source || str_is(place.name, BASELINE_NAME);
    if (is_ours || !out->sources_only) {
        whole.annotations = read_members(&object.decoder, object.metadata, &annotations);
        whole.data = read_members(&object.decoder, object.body, &data);
        whole.binary_data = read_members(&object.decoder, object.body, &binary_data);
    }
    if (object.state != OBJECT_READ || object.decoder.failed) {
        if (!out->unread_count++)
            out->first_unread = str_copy(reader->arena, record->key);
        out->baseline_unread |= source_is_selected(&brief, reader->selection);
        return 0;
    }
    if (!is_ours && out->sources_only)
        return 0;
    whole.ns = brief.ns = str_copy(reader->arena, place.ns);
    whole.name = brief.name = str_copy(reader->arena, place.name);
    if (!is_ours && !has_our_key(&whole.labels) && !has_our_key(&whole.annotations) &&
        !has_our_key(&whole.data) && !has_our_key(&whole.binary_data)) {
        VEC_PUSH(reader->arena, &out->configmaps, brief);
        return 0;
    }
    whole.uid = object.uid;
    whole.created_at = object.created_at;
    whole.terminating = object.terminating;
    str_vec managers = object_managers(&object);
    VEC_EACH (const struct str, manager, &managers)
        VEC_PUSH(reader->arena, &whole.managers, str_copy(reader->arena, *manager));
    whole.data_changed_at = object_written_at(&object, "f:data");
    if (record->revision)
        whole.resource_version = str_printf(reader->arena, "%" PRId64, record->revision);
    int status = keep_related(&whole, reader, is_source);
    VEC_PUSH(reader->arena, &out->configmaps, whole);
    return status;
}

int stored_configmaps_read(struct stored_configmaps *out, struct arena *arena,
                           const struct store *store, const char *file,
                           const struct source_options *selection, struct diags *diags)
{
    struct reader reader = {.out = out,
                            .arena = arena,
                            .store = store,
                            .file = file,
                            .selection = selection,
                            .diags = diags};
    int status = 0;
    VEC_EACH (const struct record, record, &store->records) {
        record_prefetch(&store->records, (size_t)(record - store->records.items));
        struct key_place place = key_place(store->root, record->key);
        if (!str_eq(place.resource, STR("configmaps")) || !place.ns.len)
            continue;
        struct arena scratch = {0};
        status |= add_configmap(&reader, &scratch, record, place);
        arena_release(&scratch);
    }
    return status;
}

void stored_configmaps_report(const struct stored_configmaps *found, enum severity severity,
                              const char *file, struct diags *diags)
{
    diag_add(diags, severity, (struct location){file}, "unread-configmaps",
             "%zu %s encrypted or unreadable here, and may hold rules", found->unread_count,
             plural(found->unread_count, "ConfigMap is", "ConfigMaps are"))
        ->witness = str_copy(diags->arena, found->first_unread);
    diag_set_fix(diags, "take the rules from 'kubectl get configmaps -A -o yaml', or give audit "
                        "--encryption-config");
}

int backup_configmaps_read(configmap_vec *out, struct arena *arena, struct stream *stream,
                           const struct source_options *selection, struct diags *diags)
{
    struct arena scratch = {0};
    struct store store;
    struct stored_configmaps found = {0};
    int status = store_read(&store, &scratch, stream, diags);
    if (status == 0)
        status = stored_configmaps_read(&found, arena, &store, stream->file, selection, diags);
    arena_release(&scratch);
    VEC_EACH (const struct configmap, configmap, &found.configmaps)
        VEC_PUSH(arena, out, *configmap);
    if (found.unread_count)
        stored_configmaps_report(&found, SEVERITY_ERROR, stream->file, diags);
    return found.unread_count ? -1 : status;
}
