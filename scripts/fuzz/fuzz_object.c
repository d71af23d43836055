/* Any bytes as the value of a key: protobuf, JSON, CBOR or ciphertext. */
#include "fuzz.h"

#include "events/stored_configmaps.h"
#include "kube/object.h"

static void read_as_configmap(struct arena *arena, struct str value)
{
    struct diags diags = {arena};
    struct record record = {STR("/registry/configmaps/" BASELINE_NAMESPACE "/" BASELINE_NAME),
                            value};
    struct store store = {.records = {&record, 1}};
    struct source_options options = {0};
    struct stored_configmaps found = {0};
    if (stored_configmaps_read(&found, arena, &store, "fuzz", &options, &diags) < 0) {
        expect(diag_count(&diags, SEVERITY_ERROR));
        return;
    }
    expect(found.configmaps.count + found.unread_count == 1);
    struct source source;
    VEC_EACH (const struct configmap, configmap, &found.configmaps)
        source_judge(&source, arena, configmap, &options, &diags);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    struct str value = fuzz_input(data, size);
    struct object object = object_read(&arena, value);
    expect(object.state == OBJECT_READ || (!object.uid.len && !object.owners.count));
    expect((object.state == OBJECT_ENCRYPTED) == (object_encryption_key(value).len > 0));
    /* Copying lets the sanitizer see every byte. */
    const struct str texts[] = {object.api_version, object.kind, object.ns, object.name,
                                object.uid};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        str_copy(&arena, texts[i]);
    VEC_EACH (const struct owner_reference, owner, &object.owners) {
        str_vec parts = {(struct str[]){owner->api_version, owner->kind, owner->name, owner->uid},
                         4};
        str_join(&arena, &parts, "");
    }
    struct definition definition;
    definition_read(&definition, &object);
    aggregated_api_version(&object);
    token_account_read(&(struct owner_reference){0}, &object);
    expect(objects_have_same_data(&object, &object) || object.decoder.failed);
    object_written_at(&object, "f:data");
    read_as_configmap(&arena, value);
    arena_release(&arena);
    return 0;
}
