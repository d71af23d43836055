/* Snapshots that are damaged, forged, old or from the future. The subject is the version-1 sample,
 * which has every kind of structure. */
#include "snapshot/open.h"
#include "support/compiled.h"

#include <sys/mman.h>
#include <unistd.h>

#define SAMPLE TESTDATA "/formats/v1/snapshot.bin"

/* What the sample was compiled from. */
static const char sample_rules[] = "ignore-equal /secrets/a\n"
                                   "sync-prefix /secrets/\n"
                                   "sync-glob /maps/*/settings-*\n"
                                   "sync-regexp \\.v[0-9]+$\n"
                                   "sync-regexp -keep-\n"
                                   "ignore-kvs /secrets/ token\n"
                                   "sync-delete-ignore /secrets/b\n"
                                   "pre-sync-prefix /namespaces/\n"
                                   "@team/rules 10\n"
                                   "sync-equal /secrets/a\n"
                                   "ignore-prefix /secrets/team/\n"
                                   "sync-regexp ^/x.{12}-.*-.{12}\\b[é日]\n"
                                   "sync-kvs /maps/ wanted\n"
                                   "sync-kvs /maps/a also\n"
                                   "sync-delete-prefix /maps/\n";

static const char *const sample_keys[] = {
    "",
    "/secrets/a",
    "/secrets/b",
    "/secrets/team/c",
    "/maps/a/settings-日",
    "/maps/b/settings-1/",
    "/pods/é/release.v12",
    "/pods/namespace/long-enough-for-vectors-keep-\xFF",
    "/x123456789012-.-123456789012é",
    "/x123456789012-.-123456789012",
};

static void checksum_is_xxh64(void **state)
{
    (void)state;
    /* From libxxhash, for the bytes 0, 1, 2... */
    const struct {
        size_t len;
        uint64_t hash;
    } rows[] = {
        {0, 0xEF46DB3751D8E999U},  {3, 0xE5C7BB4533BC65DDU},  {15, 0xA948F5F0F6ABAC2DU},
        {32, 0xCBF59C5116FF32B4U}, {77, 0x93F85C1B6280EAD3U}, {255, 0x0F7D97507CAAD693U},
    };
    uint8_t bytes[256];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)i;
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_int_equal(sr_checksum(bytes, rows[i].len), rows[i].hash);
}

static void opens_the_version_1_sample_whole(void **state)
{
    (void)state;
    struct compiled compiled = compiled_from_text(sample_rules);
    const sr_snapshot *fresh = compiled.snapshot;
    assert_int_equal(sr_snapshot_open(&compiled.snapshot, SAMPLE), SR_OK);
    for (enum group_type type = 0; type < GROUP_TYPE_COUNT; type++)
        assert_true(compiled_group_count(&compiled, type) > 0);
    for (size_t i = 0; i < COUNT_OF(sample_keys); i++) {
        struct str key = str_of(sample_keys[i]);
        compiled_check(&compiled, &(struct event){EVENT_DELETE, key});
        compiled_check(&compiled, &(struct event){EVENT_PUT, key, STR("a wanted token")});
        compiled_check(&compiled, &(struct event){EVENT_PUT, key, .value_unknown = true});
    }

    sr_rule rule, expected;
    for (uint32_t i = 0; sr_rule_get(fresh, i, &expected); i++) {
        require(sr_rule_get(compiled.snapshot, i, &rule));
        assert_true(str_eq(str_of_text(rule.text), str_of_text(expected.text)));
        assert_string_equal(rule.data_key, expected.data_key);
    }
    sr_layer layer;
    sr_text prefix;
    require(sr_layer_get(compiled.snapshot, 0, &layer) &&
            sr_pre_sync_get(compiled.snapshot, 0, &prefix));
    assert_true(str_is(str_of_text(layer.source), "team/rules") && layer.weight == 10);
    assert_str(str_of_text(prefix), "/namespaces/");
    assert_int_equal(sr_snapshot_info(compiled.snapshot).format_version, 1);
    sr_snapshot_close(compiled.snapshot);
}

/* Memory that ends at an unreadable page, so that a read past it faults in any build. */
struct fenced {
    uint8_t *map, *end;
    size_t map_len;
};

static void unmap_fenced(void *fenced)
{
    munmap(((struct fenced *)fenced)->map, ((struct fenced *)fenced)->map_len);
}

static const struct fenced *fenced_create(size_t room)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    struct fenced *fenced = ARENA_NEW(test_arena, struct fenced);
    fenced->map_len = round_up(room, page) + page;
    fenced->map =
        mmap(NULL, fenced->map_len, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(fenced->map != MAP_FAILED);
    arena_defer(test_arena, unmap_fenced, fenced);
    fenced->end = fenced->map + fenced->map_len - page;
    assert_int_equal(mprotect(fenced->end, page, PROT_NONE), 0);
    return fenced;
}

static uint8_t *fenced_copy(const struct fenced *fenced, struct str bytes)
{
    require(bytes.ptr);
    return memcpy(fenced->end - bytes.len, bytes.ptr, bytes.len);
}

static void store(uint8_t *at, uint64_t value, size_t width)
{
    for (size_t i = 0; i < width; i++)
        at[i] = (uint8_t)(value >> 8 * i);
}

static void repair_checksum(uint8_t *file, size_t len)
{
    store(file + len - CHECKSUM_SIZE, sr_checksum(file, len - CHECKSUM_SIZE), CHECKSUM_SIZE);
}

static void read_text(sr_text text)
{
    volatile uint64_t sum = sr_checksum((const uint8_t *)text.ptr, text.len);
    (void)sum;
}

static void read_contents(const sr_snapshot *snapshot)
{
    sr_layer layer;
    sr_rule rule;
    sr_text prefix;
    read_text(sr_snapshot_info(snapshot).kvs_separator);
    for (uint32_t i = 0; sr_layer_get(snapshot, i, &layer); i++)
        read_text(layer.source);
    for (uint32_t i = 0; sr_rule_get(snapshot, i, &rule); i++) {
        read_text(rule.text);
        assert_true(kind_of_data_key(str_of(rule.data_key)) < KIND_COUNT);
    }
    for (uint32_t i = 0; sr_pre_sync_get(snapshot, i, &prefix); i++)
        read_text(prefix);
}

/* Returns whether the file opens. If it does, all of it must be safe to use. */
static bool open_and_use(const uint8_t *file, size_t len, const struct fenced *key_room)
{
    sr_snapshot *snapshot;
    if (sr_snapshot_open_memory(&snapshot, file, len) != SR_OK) {
        assert_null(snapshot);
        return false;
    }
    read_contents(snapshot);
    for (size_t i = 0; i < COUNT_OF(sample_keys); i++) {
        struct str key = str_of(sample_keys[i]);
        key.ptr = (const char *)fenced_copy(key_room, key);
        sr_should_sync_put(snapshot, key.ptr, key.len, "token", 5);
        sr_should_sync_delete(snapshot, key.ptr, key.len);
        sr_verdict verdict = sr_decide(snapshot, &(sr_event){SR_PUT_KEY_ONLY, key.ptr, key.len});
        sr_rule rule;
        sr_layer layer;
        assert_true(verdict.rule == SR_NONE || (sr_rule_get(snapshot, verdict.rule, &rule) &&
                                                sr_layer_get(snapshot, verdict.layer, &layer)));
    }
    sr_snapshot_close(snapshot);
    return true;
}

static void refuses_a_file_cut_at_any_length(void **state)
{
    (void)state;
    struct str sample = test_read(SAMPLE);
    const struct fenced *room = fenced_create(sample.len), *key_room = fenced_create(100);
    for (size_t len = 0; len < sample.len; len++) {
        uint8_t *file = fenced_copy(room, str_slice(sample, 0, len));
        sr_snapshot *snapshot;
        assert_int_equal(sr_snapshot_open_memory(&snapshot, file, len), SR_ECORRUPT);
        if (len < HEADER_SIZE + CHECKSUM_SIZE)
            continue;
        store(file + HEADER_FILE_LEN, len, 4);
        repair_checksum(file, len);
        open_and_use(file, len, key_room);
    }
}

static void refuses_a_file_with_any_byte_changed(void **state)
{
    (void)state;
    struct str sample = test_read(SAMPLE);
    const struct fenced *room = fenced_create(sample.len), *key_room = fenced_create(100);
    uint8_t *file = fenced_copy(room, sample);
    for (size_t i = 0; i < 2 * sample.len; i++) {
        uint8_t flip = (uint8_t)(i % 2 ? 0xFF : 1U << i / 2 % 8);
        file[i / 2] ^= flip;
        assert_false(open_and_use(file, sample.len, key_room));
        file[i / 2] ^= flip;
    }
    assert_true(open_and_use(file, sample.len, key_room));
}

static void a_repaired_checksum_leaves_it_refused_or_harmless(void **state)
{
    (void)state;
    static const uint8_t flips[] = {0x01, 0x10, 0xFF};
    struct str sample = test_read(SAMPLE);
    const struct fenced *room = fenced_create(sample.len), *key_room = fenced_create(100);
    size_t opened = 0, tried = 0;
    for (size_t off = 0; off < sample.len - CHECKSUM_SIZE; off++) {
        for (size_t i = 0; i < COUNT_OF(flips); i++, tried++) {
            uint8_t *file = fenced_copy(room, sample);
            file[off] ^= flips[i];
            repair_checksum(file, sample.len);
            opened += open_and_use(file, sample.len, key_room);
        }
    }
    assert_in_range(opened, tried / 10, tried - tried / 10);
}

/* Single flips rarely make a reference that is well formed, as a cycle needs. */
static void refuses_a_chain_that_leads_to_itself(void **state)
{
    (void)state;
    struct compiled compiled = compiled_from_text(sample_rules);
    const struct {
        enum section section;
        size_t off, field;
    } rows[] = {
        {SECTION_KVS, 0, KVS_NEXT},
        {SECTION_AUTOMATA, 0, GROUP_NEXT},
        {SECTION_MARKS, MARK_BYTES, MARK_PARENT},
    };
    const struct fenced *room = fenced_create(compiled.bytes.len), *key_room = fenced_create(100);
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const uint8_t *section = section_at(compiled.snapshot, rows[i].section).ptr;
        size_t off = (size_t)(section - compiled.snapshot->file) + rows[i].off;
        uint8_t *file = fenced_copy(room, compiled.bytes);
        store(file + off + rows[i].field, off, 4);
        repair_checksum(file, compiled.bytes.len);
        assert_false(open_and_use(file, compiled.bytes.len, key_room));
    }
}

static void refuses_a_newer_version_by_name(void **state)
{
    (void)state;
    struct str sample = test_read(SAMPLE);
    uint8_t *file = arena_copy(test_arena, sample.ptr, sample.len, 1);
    store(file + HEADER_VERSION, 7, 4);
    const char *path = test_write("newer.bin", (struct str){(const char *)file, sample.len});
    sr_snapshot *snapshot;
    assert_int_equal(sr_snapshot_open(&snapshot, path), SR_EVERSION);
    assert_contains(str_of(sr_strerror(SR_EVERSION)), "newer format");
    const sr_snapshot *unopened;
    assert_int_equal(snapshot_open(&unopened, test_arena, path, test_diags), -1);
    assert_contains(test_diags_text(), "format version 7");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(checksum_is_xxh64),
        TEST(opens_the_version_1_sample_whole),
        TEST(refuses_a_file_cut_at_any_length),
        TEST(refuses_a_file_with_any_byte_changed),
        TEST(a_repaired_checksum_leaves_it_refused_or_harmless),
        TEST(refuses_a_chain_that_leads_to_itself),
        TEST(refuses_a_newer_version_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
