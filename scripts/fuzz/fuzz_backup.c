/* Any bytes as an etcd backup. A refusal must say why, and a result must be sorted and in bounds.
 */
#include "fuzz.h"

#include "etcd/backup.h"
#include "events/stored_configmaps.h"

static bool lies_in(struct str part, struct str whole)
{
    return !part.len || (part.ptr >= whole.ptr && part.ptr + part.len <= whole.ptr + whole.len);
}

static void check_records(const record_vec *records, struct str file)
{
    VEC_EACH (const struct record, record, records) {
        expect(lies_in(record->value, file));
        expect(record == records->items || str_compare(record[-1].key, record->key) < 0);
        expect(record_find(records, record->key) == record);
    }
}

static void read_backup(struct str file)
{
    struct arena arena = {0};
    struct diags diags = {&arena};
    struct store store;
    struct stored_configmaps found = {0};
    int status = backup_parse(&store, &arena, file, "fuzz", (struct backup_progress){0}, &diags);
    if (status == 0) {
        store_sort(&store);
        check_records(&store.records, file);
        check_records(&store.deleted, file);
        status = stored_configmaps_read(&found, &arena, &store, "fuzz", &(struct source_options){0},
                                        &diags);
    }
    expect(status == 0 || diag_count(&diags, SEVERITY_ERROR));
    arena_release(&arena);
}

/* Or no change to a meta would get past its checksum. */
static void mend_meta(uint8_t *meta)
{
    uint64_t hash = 0xCBF29CE484222325U;
    for (size_t i = 16; i < 72; i++)
        hash = (hash ^ meta[i]) * 0x100000001B3U;
    for (size_t i = 0; i < sizeof hash; i++)
        meta[72 + i] = (uint8_t)(hash >> 8 * i);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    enum { SECTOR_LEN = 512 };
    read_backup(fuzz_input(data, size));
    size -= size % SECTOR_LEN;
    if (!size)
        return 0;
    struct arena arena = {0};
    uint8_t *mended = arena_copy(&arena, data, size, 1);
    mend_meta(mended);
    read_backup(fuzz_input(mended, size));
    arena_release(&arena);
    return 0;
}
