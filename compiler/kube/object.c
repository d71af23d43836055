#include "kube/object.h"

#define PROTOBUF_MAGIC STR("k8s\0")
#define CBOR_MAGIC STR("\xD9\xD9\xF7")
#define ENCRYPTED STR("k8s:enc:")

bool value_is_encrypted(struct str value)
{
    return str_starts(value, ENCRYPTED);
}

bool starts_like_an_object(struct str value)
{
    return str_starts(value, PROTOBUF_MAGIC) || str_starts(value, CBOR_MAGIC) ||
           str_starts(value, STR("{"));
}

struct str object_encryption_key(struct str value)
{
    enum { PART_COUNT = 3, MAX_LEN = 256 };
    if (!value_is_encrypted(value))
        return STR("");
    /* It is shown, so it must never run on into the ciphertext. */
    struct str rest = str_from(value, ENCRYPTED.len);
    for (size_t i = 0, parts = 0; i < rest.len && i < MAX_LEN && rest.ptr[i] > ' '; i++)
        if (rest.ptr[i] == ':' && ++parts == PART_COUNT)
            return str_slice(rest, 0, i);
    return STR("unnamed");
}

static struct str text_field(struct decoder *decoder, struct str structure, const char *name,
                             uint32_t number)
{
    return decode_text(decoder, decode_field(decoder, structure, name, number));
}

static struct owner_reference read_owner(struct decoder *decoder, struct str reference)
{
    static const struct field fields[] = {{"apiVersion", 5}, {"kind", 1}, {"name", 3}, {"uid", 4}};
    struct str values[COUNT_OF(fields)];
    decode_fields(values, decoder, reference, fields, COUNT_OF(fields));
    return (struct owner_reference){.api_version = decode_text(decoder, values[0]),
                                    .kind = decode_text(decoder, values[1]),
                                    .name = decode_text(decoder, values[2]),
                                    .uid = decode_text(decoder, values[3])};
}

static unsigned finalizer_bit(struct str name)
{
    if (str_is(name, "foregroundDeletion"))
        return FINALIZER_FOREGROUND;
    return str_is(name, "orphan") ? FINALIZER_ORPHAN : FINALIZER_OTHER;
}

static void read_metadata(struct object *object)
{
    enum { NAME, NAMESPACE, UID, CREATED, DELETED, OWNERS, FINALIZERS, COUNT };
    static const struct field fields[COUNT] = {
        [NAME] = {"name", 1},
        [NAMESPACE] = {"namespace", 3},
        [UID] = {"uid", 5},
        [CREATED] = {"creationTimestamp", 8},
        [DELETED] = {"deletionTimestamp", 9},
        [OWNERS] = {"ownerReferences", 13, .repeated = true},
        [FINALIZERS] = {"finalizers", 14, .repeated = true},
    };
    struct decoder *decoder = &object->decoder;
    struct str values[COUNT], item;
    decode_fields(values, decoder, object->metadata, fields, COUNT);
    object->name = decode_text(decoder, values[NAME]);
    object->ns = decode_text(decoder, values[NAMESPACE]);
    object->uid = decode_text(decoder, values[UID]);
    object->created_at = decode_time(decoder, values[CREATED]);
    object->terminating = values[DELETED].len > 0;
    struct items items = decode_list(decoder, values[OWNERS], &fields[OWNERS]);
    while (decode_next(&item, &items))
        VEC_PUSH(decoder->arena, &object->owners, read_owner(decoder, item));
    items = decode_list(decoder, values[FINALIZERS], &fields[FINALIZERS]);
    while (decode_next(&item, &items))
        object->finalizers |= finalizer_bit(decode_text(decoder, item));
}

/* In protobuf, the type is in an envelope around the object. */
static void read_outline(struct object *object, struct str value)
{
    static const struct field fields[] = {{"apiVersion", 1}, {"kind", 2}, {"metadata"}};
    struct decoder *decoder = &object->decoder;
    struct str values[COUNT_OF(fields)];
    bool in_envelope = decoder->encoding == ENCODING_PROTOBUF;
    object->body = in_envelope ? decode_field(decoder, value, "raw", 2) : value;
    decode_fields(values, decoder, in_envelope ? decode_field(decoder, value, "type", 1) : value,
                  fields, COUNT_OF(fields));
    object->api_version = decode_text(decoder, values[0]);
    object->kind = decode_text(decoder, values[1]);
    object->metadata = in_envelope ? decode_field(decoder, object->body, "metadata", 1) : values[2];
}

struct object object_read(struct arena *arena, struct str value)
{
    struct object object = {.state = OBJECT_READ, .decoder = {arena, ENCODING_JSON}};
    if (!value.ptr)
        return (struct object){OBJECT_NO_VALUE};
    if (value_is_encrypted(value))
        return (struct object){OBJECT_ENCRYPTED};
    if (str_starts(value, PROTOBUF_MAGIC)) {
        object.decoder.encoding = ENCODING_PROTOBUF;
        value = str_from(value, PROTOBUF_MAGIC.len);
    } else if (str_starts(value, CBOR_MAGIC)) {
        object.decoder.encoding = ENCODING_CBOR;
    }
    read_outline(&object, value);
    read_metadata(&object);
    return object.decoder.failed || !object.metadata.ptr ? (struct object){OBJECT_UNREADABLE}
                                                         : object;
}

static struct items managers_of(struct object *object)
{
    static const struct field field = {"managedFields", 17, .repeated = true};
    struct str list;
    decode_fields(&list, &object->decoder, object->metadata, &field, 1);
    return decode_list(&object->decoder, list, &field);
}

str_vec object_managers(struct object *object)
{
    str_vec names = {0};
    struct str manager;
    for (struct items items = managers_of(object); decode_next(&manager, &items);)
        VEC_PUSH(object->decoder.arena, &names,
                 text_field(&object->decoder, manager, "manager", 1));
    return names;
}

int64_t object_written_at(struct object *object, const char *member)
{
    struct decoder *decoder = &object->decoder;
    struct str manager;
    int64_t latest = 0;
    for (struct items items = managers_of(object); decode_next(&manager, &items);) {
        int64_t time = decode_time(decoder, decode_field(decoder, manager, "time", 4));
        if (time > latest && (!member || str_contains(decode_field(decoder, manager, "fieldsV1", 7),
                                                      str_of(member))))
            latest = time;
    }
    return latest;
}

bool objects_have_same_data(struct object *a, struct object *b)
{
    /* An API server sorts the keys of a map. In a Secret, the second field is the type. */
    static const struct field fields[] = {{"data", 2, .repeated = true},
                                          {"binaryData", 3, .repeated = true}};
    struct str of_a[COUNT_OF(fields)], of_b[COUNT_OF(fields)];
    decode_fields(of_a, &a->decoder, a->body, fields, COUNT_OF(fields));
    decode_fields(of_b, &b->decoder, b->body, fields, COUNT_OF(fields));
    return !a->decoder.failed && !b->decoder.failed && str_eq(of_a[0], of_b[0]) &&
           str_eq(of_a[1], of_b[1]);
}

bool token_account_read(struct owner_reference *out, struct object *object)
{
    static const struct field annotations = {"annotations", 12, .repeated = true};
    struct decoder *decoder = &object->decoder;
    struct str map, key, value;
    if (!str_is(object->kind, "Secret") || !str_is(text_field(decoder, object->body, "type", 3),
                                                   "kubernetes.io/service-account-token"))
        return false;
    *out = (struct owner_reference){STR("v1"), STR("ServiceAccount")};
    decode_fields(&map, decoder, object->metadata, &annotations, 1);
    for (struct items items = decode_map(decoder, map, &annotations);
         decode_next_pair(&key, &value, &items);) {
        if (str_is(key, "kubernetes.io/service-account.name"))
            out->name = decode_text(decoder, value);
        else if (str_is(key, "kubernetes.io/service-account.uid"))
            out->uid = decode_text(decoder, value);
    }
    return out->name.len > 0;
}

struct str api_group(struct str api_version)
{
    size_t slash = str_find_byte(api_version, '/');
    return str_slice(api_version, 0, slash == STR_NOT_FOUND ? 0 : slash);
}

struct str api_version_alone(struct str api_version)
{
    size_t slash = str_find_byte(api_version, '/');
    return str_from(api_version, slash == STR_NOT_FOUND ? 0 : slash + 1);
}

bool version_is_among(const str_vec *versions, struct str api_version)
{
    VEC_EACH (const struct str, version, versions)
        if (str_eq(*version, api_version_alone(api_version)))
            return true;
    return false;
}

/* Definitions are stored as v1beta1 or as v1, which agree on all of this. */
bool definition_read(struct definition *out, struct object *object)
{
    enum { GROUP, NAMES, SCOPE, VERSIONS, COUNT };
    static const struct field fields[COUNT] = {
        {"group", 1}, {"names", 3}, {"scope", 4}, {"versions", 7, .repeated = true}};
    static const struct field short_names = {"shortNames", 3, .repeated = true};
    struct decoder *decoder = &object->decoder;
    struct str values[COUNT], list, item;
    if (!str_is(object->kind, "CustomResourceDefinition"))
        return false;
    decode_fields(values, decoder, decode_field(decoder, object->body, "spec", 2), fields, COUNT);
    *out =
        (struct definition){.group = decode_text(decoder, values[GROUP]),
                            .kind = text_field(decoder, values[NAMES], "kind", 4),
                            .plural = text_field(decoder, values[NAMES], "plural", 1),
                            .namespaced = !str_is(decode_text(decoder, values[SCOPE]), "Cluster")};
    decode_fields(&list, decoder, values[NAMES], &short_names, 1);
    for (struct items items = decode_list(decoder, list, &short_names); decode_next(&item, &items);)
        VEC_PUSH(decoder->arena, &out->short_names, decode_text(decoder, item));
    struct items versions = decode_list(decoder, values[VERSIONS], &fields[VERSIONS]);
    while (decode_next(&item, &versions)) {
        struct str name = text_field(decoder, item, "name", 1);
        struct str served = decode_field(decoder, item, "served", 2);
        VEC_PUSH(decoder->arena, &out->versions, name);
        if (!served.ptr || decode_bool(decoder, served))
            VEC_PUSH(decoder->arena, &out->served_versions, name);
    }
    return !decoder->failed && out->group.len && out->kind.len && out->plural.len;
}

struct str aggregated_api_version(struct object *object)
{
    struct decoder *decoder = &object->decoder;
    if (!str_is(object->kind, "APIService"))
        return STR("");
    struct str spec = decode_field(decoder, object->body, "spec", 2);
    if (!decode_field(decoder, spec, "service", 1).len)
        return STR("");
    struct str group = text_field(decoder, spec, "group", 2);
    struct str version = text_field(decoder, spec, "version", 3);
    return str_printf(decoder->arena, "%.*s/%.*s", STR_ARG(group), STR_ARG(version));
}
