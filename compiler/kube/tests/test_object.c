/* Objects as real API servers stored them, in three encodings, and the layout of their keys. */
#include "events/store_reader.h"
#include "kube/layout.h"
#include "kube/object.h"
#include "support/testing.h"

static struct str stored(const char *site, const char *path)
{
    struct store store;
    struct stream *stream;
    assert_ok(stream_open(&stream, test_arena,
                          str_printf(test_arena, TESTDATA "/backups/%s.db", site).ptr,
                          STREAM_NO_LIMIT, test_diags));
    assert_ok(store_read(&store, test_arena, stream, test_diags));
    const struct record *record =
        record_find(&store.records, str_printf(test_arena, REGISTRY "%s", path));
    require(record);
    return record->value;
}

static void assert_owned(const char *site, const char *dependent_path, const char *owner_path,
                         enum encoding encoding)
{
    struct object dependent = object_read(test_arena, stored(site, dependent_path));
    struct object owner = object_read(test_arena, stored(site, owner_path));
    require(dependent.decoder.encoding == encoding && dependent.owners.count == 1);
    const struct owner_reference *reference = &dependent.owners.items[0];
    require(owner.uid.len == 36 && str_eq(reference->uid, owner.uid));
    require(str_eq(reference->kind, owner.kind) && str_eq(reference->name, owner.name));
    require(str_eq(reference->api_version, owner.api_version));
    assert_str(dependent.ns, "east");
    require(dependent.created_at > 1700000000 && !dependent.terminating);
    require(object_written_at(&dependent, NULL) >= dependent.created_at - 1);
}

static void real_objects_are_read(void **state)
{
    (void)state;
    struct object owned = object_read(test_arena, stored("standby", "configmaps/east/dashboards"));
    require(owned.decoder.encoding == ENCODING_PROTOBUF && owned.owners.count == 1);
    const struct owner_reference *owner = &owned.owners.items[0];
    assert_str(str_printf(test_arena, "%.*s %.*s %.*s %zu", STR_ARG(owner->api_version),
                          STR_ARG(owner->kind), STR_ARG(owner->name), owner->uid.len),
               "v1 ConfigMap monitor 36");
    assert_owned("primary", "fleet.example.io/machines/east/worker-1",
                 "fleet.example.io/machinesets/east/workers", ENCODING_CBOR);

    struct object crd =
        object_read(test_arena, stored("standby", DEFINITIONS "/machines.fleet.example.io"));
    struct definition definition;
    require(crd.decoder.encoding == ENCODING_JSON && definition_read(&definition, &crd));
    assert_str(definition.kind, "Machine");
    assert_str(str_join(test_arena, &definition.served_versions, ","), "v1");

    struct str secret = stored("primary", "secrets/east/registry");
    assert_int_equal(object_read(test_arena, secret).state, OBJECT_ENCRYPTED);
    assert_str(object_encryption_key(secret), "aescbc:v1:key1");
}

static void no_start_of_an_object_passes_for_a_whole_one(void **state)
{
    (void)state;
    const struct str values[] = {stored("primary", "fleet.example.io/machines/east/worker-1"),
                                 stored("standby", DEFINITIONS "/disks.fleet.example.io"),
                                 stored("standby", "configmaps/east/dashboards")};
    /* A line break, or two empty fields, end the last two. */
    static const size_t spare_lens[] = {0, 1, 4};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        for (size_t len = 0; len < values[i].len - spare_lens[i]; len++)
            assert_int_equal(object_read(test_arena, str_slice(values[i], 0, len)).state,
                             OBJECT_UNREADABLE);
}

static void metadata_is_found_by_parsing(void **state)
{
    (void)state;
    struct object object = object_read(
        test_arena,
        STR("{\"spec\":{\"metadata\":{\"uid\":\"inner\"},\"a\":\"}\\\\\",\"b\":"
            "\"\\\"metadata\\\"\"},"
            " \"metadata\" : {\"ownerReferences\":null,\"n\\u0061me\":\"\\u003c\\ud83d\\ude00\\n\","
            "\"generation\":1,\"uid\":\"u\",\"deletionTimestamp\":\"2026-01-01T00:00:00Z\","
            "\"finalizers\":[\"orphan\",\"a/b\"]}}\n"));
    assert_str(object.uid, "u");
    assert_str(object.name, "<\xF0\x9F\x98\x80\n");
    require(object.terminating && object.finalizers == (FINALIZER_ORPHAN | FINALIZER_OTHER));

    /* Lengths left open, a text string in pieces, a tag and a float. */
    object = object_read(test_arena, STR("\xD9\xD9\xF7\xBF\x41x\x9F\xD6\x40\xF9\x3C\x00\xFF"
                                         "\x68metadata\xA1\x43uid\x7F\x61u\x61v\xFF\xFF"));
    assert_str(object.uid, "uv");
    assert_str(object_encryption_key(STR("k8s:enc:\x01secret:a:b:")), "unnamed");
}

static void keys_fall_into_their_parts(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {"/registry/secrets/a/b", "secrets|a|b"},
        {"/registry/minions/n", "minions||n"},
        {"/registry/services/specs/a/b", "services/specs|a|b"},
        {"/registry/x.io/things/a/b", "x.io/things|a|b custom"},
        {"/kubernetes.io/x.io/things/b", "x.io/things||b custom"},
        {REGISTRY DEFINITIONS "/things.x.io", DEFINITIONS "||things.x.io"},
        {"/east/secrets/a/b", "secrets|a|b"},
        {"/registry/x.io/x.io/things/a/b", "x.io/x.io/things|a|b custom"},
        {"/registry/server/x.io/things/b", "server/x.io/things||b custom"},
        {"/registry/clusterroles/x.io", "clusterroles||x.io"},
        {"/registry/x.io/things", "||"},
        {"compact_rev_key", "||"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct key_place place = key_place(STR("/east/"), str_of(rows[i][0]));
        assert_str(str_printf(test_arena, "%.*s|%.*s|%.*s%s", STR_ARG(place.resource),
                              STR_ARG(place.ns), STR_ARG(place.name),
                              place.is_custom ? " custom" : ""),
                   rows[i][1]);
        if (place.name.len)
            assert_str(key_at(test_arena, place), rows[i][0]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(real_objects_are_read),
        TEST(no_start_of_an_object_passes_for_a_whole_one),
        TEST(metadata_is_found_by_parsing),
        TEST(keys_fall_into_their_parts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
