#include "etcd/bolt.h"

#include <assert.h>

enum {
    HEADER_LEN = 16,
    ELEMENT_LEN = 16,
    BUCKET_LEN = 16,
    META_LEN = 80,
    META_CHECKSUM_OFF = 72,
    MIN_PAGE_LEN = 1 << 10,
    MAX_PAGE_LEN = 1 << 24,
    FIRST_DATA_PAGE = 2,
    FORMAT_VERSION = 2,
    PAGE_BRANCH = 1,
    PAGE_LEAF = 2,
    MAX_DEPTH = 64, /* a million records take five levels */
};

#define MAGIC STR("\xED\xDA\x0C\xED")

/* A little-endian number. */
static uint64_t load(struct str bytes, size_t off, size_t len)
{
    uint64_t number = 0;
    assert(bytes.ptr && off + len <= bytes.len);
    memcpy(&number, bytes.ptr + off, len);
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? number : __builtin_bswap64(number);
}

static int damaged(struct bolt *bolt, const char *damage)
{
    bolt->damage = damage;
    return -1;
}

static bool has_magic(struct str file, size_t off)
{
    return off + HEADER_LEN <= file.len && str_starts(str_from(file, off + HEADER_LEN), MAGIC);
}

bool bolt_recognise(struct str head)
{
    for (size_t off = MIN_PAGE_LEN; off < head.len; off *= 2)
        if (has_magic(head, off) && load(head, off, 8) == 1)
            return true;
    return has_magic(head, 0);
}

struct meta {
    bool valid;
    uint64_t page_len, root, page_count, transaction;
};

static uint64_t fnv1a(struct str bytes)
{
    uint64_t hash = 0xCBF29CE484222325U;
    for (size_t i = 0; i < bytes.len; i++)
        hash = (hash ^ (uint8_t)bytes.ptr[i]) * 0x100000001B3U;
    return hash;
}

static struct meta read_meta(struct str file, size_t off)
{
    if (off + META_LEN > file.len || !has_magic(file, off))
        return (struct meta){0};
    struct str page = str_from(file, off);
    uint64_t page_len = load(page, 24, 4);
    return (struct meta){
        .valid = load(page, 20, 4) == FORMAT_VERSION && page_len >= MIN_PAGE_LEN &&
                 page_len <= MAX_PAGE_LEN && !(page_len & (page_len - 1)) &&
                 (!off || off == page_len) &&
                 load(page, META_CHECKSUM_OFF, 8) ==
                     fnv1a(str_slice(page, HEADER_LEN, META_CHECKSUM_OFF)),
        .page_len = page_len,
        .root = load(page, 32, 8),
        .page_count = load(page, 56, 8),
        .transaction = load(page, 64, 8),
    };
}

int bolt_open(struct bolt *out, struct str file)
{
    struct meta first = read_meta(file, 0), second = {0};
    if (first.valid)
        second = read_meta(file, first.page_len);
    /* Without the first, nothing says where the second is. */
    for (size_t off = MIN_PAGE_LEN; !first.valid && !second.valid && off <= MAX_PAGE_LEN; off *= 2)
        second = read_meta(file, off);
    struct meta meta =
        !first.valid || (second.valid && second.transaction > first.transaction) ? second : first;
    *out = (struct bolt){.file = file,
                         .page_len = meta.page_len,
                         .page_count = meta.page_count,
                         .root = meta.root,
                         .one_meta_damaged = first.valid != second.valid};
    if (!meta.valid)
        return damaged(out, "neither of its two headers is whole");
    if (meta.page_count > file.len / meta.page_len)
        return damaged(out, "it is cut short");
    return 0;
}

struct walk {
    struct bolt *bolt;
    bool *seen; /* by page, so that a cycle or a shared page cannot make the walk endless */
    bolt_visitor *visit;
    void *context;
};

static int walk_page(struct walk *walk, uint64_t number, int depth);

static int visit_element(struct walk *walk, struct str element)
{
    uint64_t key_off = load(element, 4, 4), value_off = key_off + load(element, 8, 4);
    uint64_t end = value_off + load(element, 12, 4);
    if (end > element.len)
        return damaged(walk->bolt, "a record lies outside its page");
    const char *damage = walk->visit(walk->context, str_slice(element, key_off, value_off),
                                     str_slice(element, value_off, end));
    return damage ? damaged(walk->bolt, damage) : 0;
}

static int walk_elements(struct walk *walk, struct str page, int depth)
{
    if (page.len < HEADER_LEN)
        return damaged(walk->bolt, "a bucket is cut short");
    uint64_t type = load(page, 8, 2), count = load(page, 10, 2);
    if (type != PAGE_LEAF && !(type == PAGE_BRANCH && count))
        return damaged(walk->bolt, "a page is neither a branch nor a leaf");
    if (HEADER_LEN + count * ELEMENT_LEN > page.len)
        return damaged(walk->bolt, "a page counts more records than fit in it");
    for (size_t i = 0; i < count; i++) {
        struct str element = str_from(page, HEADER_LEN + i * ELEMENT_LEN);
        if (type == PAGE_BRANCH && load(element, 0, 4) + load(element, 4, 4) > element.len)
            return damaged(walk->bolt, "a key lies outside its page");
        uint64_t next =
            type == PAGE_BRANCH && i + 1 < count ? load(element, ELEMENT_LEN + 8, 8) : 0;
        if (next && next < walk->bolt->page_count)
            __builtin_prefetch(walk->bolt->file.ptr + next * walk->bolt->page_len);
        if (type == PAGE_LEAF ? visit_element(walk, element) < 0
                              : walk_page(walk, load(element, 8, 8), depth + 1) < 0)
            return -1;
    }
    return 0;
}

static int walk_page(struct walk *walk, uint64_t number, int depth)
{
    struct bolt *bolt = walk->bolt;
    if (number < FIRST_DATA_PAGE || number >= bolt->page_count || depth > MAX_DEPTH)
        return damaged(bolt, "the tree leads to a page that cannot be in it");
    bolt->page = number;
    struct str page = str_from(bolt->file, number * bolt->page_len);
    uint64_t span = 1 + load(page, 12, 4);
    if (load(page, 0, 8) != number)
        return damaged(bolt, "a page has the wrong number");
    if (span > bolt->page_count - number)
        return damaged(bolt, "a page runs past the end");
    for (uint64_t i = number; i < number + span; i++) {
        if (walk->seen[i])
            return damaged(bolt, "a page is used twice");
        walk->seen[i] = true;
    }
    return walk_elements(walk, str_slice(page, 0, span * bolt->page_len), depth);
}

struct search {
    const char *name;
    struct str bucket;
};

static const char *note_bucket(void *context, struct str key, struct str value)
{
    struct search *search = context;
    if (str_is(key, search->name))
        search->bucket = value;
    return value.len < BUCKET_LEN ? "a bucket is cut short" : NULL;
}

int bolt_visit(struct bolt *bolt, const char *bucket, bolt_visitor *visit, void *context)
{
    struct arena scratch = {0};
    struct search search = {bucket};
    struct walk walk = {.bolt = bolt,
                        .seen = ARENA_ARRAY(&scratch, bool, bolt->page_count),
                        .visit = note_bucket,
                        .context = &search};
    int status = walk_page(&walk, bolt->root, 0);
    if (status == 0 && search.bucket.len) {
        uint64_t root = load(search.bucket, 0, 8);
        walk.visit = visit;
        walk.context = context;
        status = root ? walk_page(&walk, root, 0)
                      : walk_elements(&walk, str_from(search.bucket, BUCKET_LEN), 0);
    }
    arena_release(&scratch);
    return status < 0 ? -1 : search.bucket.len > 0;
}
