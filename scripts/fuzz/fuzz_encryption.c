/* An API server's encryption file, an etcd key and its value, parted by the first two NULs. */
#include "fuzz.h"

#include "audit/encryption_config.h"

static void open_record(struct arena *arena, const struct keyring *keyring,
                        const struct record *record)
{
    struct store store = {.keyring = keyring};
    struct str plain = {0}, value = store_value(arena, &store, record);
    bool is_opened = keyring_open(&plain, arena, keyring, record) == OPENING_DONE;
    if (value_is_encrypted(record->value)) {
        expect(str_eq(value, is_opened ? plain : record->value));
        expect(is_opened ? plain.len < record->value.len
                         : object_read(arena, value).state == OBJECT_ENCRYPTED);
        /* The API server has only the keys of one resource. */
        expect(keyring_serve(keyring, key_place(STR(""), record->key), record) != OPENING_DONE ||
               is_opened);
    }
    object_read(arena, value);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = {0};
    struct diags diags = {&arena};
    struct record record = {.value = fuzz_input(data, size)};
    struct str config = {0};
    struct keyring keyring;
    str_next(&config, &record.value, '\0');
    str_next(&record.key, &record.value, '\0');
    if (encryption_config_parse(&keyring, &arena, config, "fuzz", &diags) < 0)
        expect(diag_count(&diags, SEVERITY_ERROR));
    else
        open_record(&arena, &keyring, &record);
    arena_release(&arena);
    return 0;
}
