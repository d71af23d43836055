/* Backups that a real etcd wrote, held to what etcdctl printed, and then damaged. */
#include "etcd/backup.h"
#include "events/store_reader.h"
#include "support/testing.h"

enum { PAGE_LEN = 4096, HASH_LEN = 32 };

static struct str fixture(const char *name)
{
    return test_read(str_printf(test_arena, TESTDATA "/backups/%s", name).ptr);
}

static struct str without_hash(struct str file)
{
    return str_slice(file, 0, file.len - HASH_LEN);
}

static struct store read_store(struct str bytes)
{
    struct store store;
    assert_ok(store_read(&store, test_arena, stream_of_bytes(test_arena, bytes, "f"), test_diags));
    return store;
}

static void assert_same_records(const struct store *a, const struct store *b)
{
    assert_int_equal(a->records.count, b->records.count);
    for (size_t i = 0; i < a->records.count; i++) {
        require(str_eq(a->records.items[i].key, b->records.items[i].key));
        require(str_eq(a->records.items[i].value, b->records.items[i].value));
    }
}

/* Empty if it is accepted. */
static struct str refusal(struct str bytes)
{
    struct arena scratch = {0};
    struct store store;
    test_diags->list.count = 0;
    int status =
        backup_parse(&store, &scratch, bytes, "f", (struct backup_progress){0}, test_diags);
    arena_release(&scratch);
    require((status < 0) == (diag_count(test_diags, SEVERITY_ERROR) > 0));
    return status < 0 ? test_diags_text() : STR("");
}

static void keys_and_values_are_etcdctls(void **state)
{
    (void)state;
    static const char *const names[] = {"primary", "standby", "tiny-tree"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct str file = fixture(str_printf(test_arena, "%s.db", names[i]).ptr);
        struct store dump = read_store(fixture(str_printf(test_arena, "%s.json", names[i]).ptr));
        struct store saved = read_store(file), bare = read_store(without_hash(file));
        require(dump.records.count > 10 && saved.hash_verified && !bare.hash_verified);
        assert_same_records(&saved, &dump);
        assert_same_records(&bare, &dump);
    }
    struct store tree = read_store(fixture("tiny-tree.db"));
    require(tree.deleted.count == 1 && record_find(&tree.deleted, STR("/gone")));
    struct store small = read_store(fixture("tiny-inline.db"));
    require(small.records.count == 1);
    assert_str(small.records.items[0].key, "/a");
}

static void a_cut_file_is_refused(void **state)
{
    (void)state;
    struct str file = fixture("tiny-tree.db");
    for (size_t len = 0; len < file.len; len += len + 64 < file.len ? 16 : 1)
        if (len != without_hash(file).len)
            assert_contains(refusal(str_slice(file, 0, len)), "[damaged-backup]");
}

static void the_hash_catches_any_changed_byte(void **state)
{
    (void)state;
    struct str file = fixture("tiny-inline.db");
    char *bytes = arena_copy(test_arena, file.ptr, file.len, 1);
    for (size_t off = 0; off < file.len; off += 23) {
        bytes[off] ^= 1;
        assert_contains(refusal((struct str){bytes, file.len}), "[damaged-backup]");
        bytes[off] ^= 1;
    }
}

/* Without a hash a changed value cannot be seen, but no offset may lead astray. */
static void each_check_of_the_structure_can_fail(void **state)
{
    (void)state;
    struct str file = without_hash(fixture("tiny-tree.db"));
    char *bytes = arena_copy(test_arena, file.ptr, file.len, 1);
    struct buf seen = {test_arena};
    for (size_t off = 0; off < file.len; off++) {
        if (off % PAGE_LEN >= 512)
            continue;
        for (unsigned mask = 1; mask <= 0x80; mask = mask == 1 ? 2 : mask << 6) {
            bytes[off] = (char)(file.ptr[off] ^ mask);
            struct str text = refusal((struct str){bytes, file.len});
            if (text.len && !str_contains(buf_str(&seen), text))
                buf_add(&seen, text);
        }
        bytes[off] = file.ptr[off];
    }
    static const char *const damages[] = {"outside its page",
                                          "neither a branch nor a leaf",
                                          "more records than fit",
                                          "cannot be in it",
                                          "the wrong number",
                                          "runs past the end",
                                          "used twice",
                                          "has no revision",
                                          "out of order",
                                          "is malformed",
                                          "no bucket 'key'"};
    for (size_t i = 0; i < COUNT_OF(damages); i++)
        assert_contains(buf_str(&seen), damages[i]);
    assert_lacks(buf_str(&seen), "NEVER-PRINTED");
}

/* A restore with --bump-revision leaves a revision with an empty value. */
static void an_empty_record_is_no_key_and_no_damage(void **state)
{
    (void)state;
    struct str file = without_hash(fixture("tiny-inline.db"));
    char *bytes = arena_copy(test_arena, file.ptr, file.len, 1);
    /* A leaf gives the length of a revision, 17, and then that of its value. */
    struct str revision_len = STR("\x11\0\0\0");
    size_t off = str_find(file, revision_len);
    require(off != STR_NOT_FOUND && read_store(file).records.count == 1);
    memset(bytes + off + revision_len.len, 0, sizeof(uint32_t));
    assert_int_equal(read_store((struct str){bytes, file.len}).records.count, 0);
}

static void one_header_is_enough_but_draws_a_warning(void **state)
{
    (void)state;
    struct str file = without_hash(fixture("tiny-tree.db"));
    struct store whole = read_store(file);
    char *bytes = arena_copy(test_arena, file.ptr, file.len, 1);
    memset(bytes, 0, PAGE_LEN);
    assert_contains(refusal((struct str){bytes, file.len}), "[damaged-header]");
    str_vec accepted = {0};
    VEC_PUSH(test_arena, &accepted, STR("damaged-header"));
    test_diags->list.count = 0;
    test_diags->accepted = arena_copy(test_arena, &accepted, 1, sizeof accepted);
    struct store store = read_store((struct str){bytes, file.len});
    assert_same_records(&store, &whole);
    bytes[PAGE_LEN + 40] ^= 1;
    assert_contains(refusal((struct str){bytes, file.len}), "neither of its two headers");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(keys_and_values_are_etcdctls),
        TEST(a_cut_file_is_refused),
        TEST(the_hash_catches_any_changed_byte),
        TEST(each_check_of_the_structure_can_fail),
        TEST(an_empty_record_is_no_key_and_no_damage),
        TEST(one_header_is_enough_but_draws_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
