/* Reads bbolt, the B+tree in which etcd keeps its data. No offset in the file is trusted.
 *
 *     pages 0 and 1    two copies of the meta, which names the root bucket's page
 *     a page           u64 its number, u16 type, u16 element count, u32 further pages; elements
 *     a branch's       u32 offset, u32 key length, u64 child page
 *     a leaf's         u32 flags, u32 offset, u32 key length, u32 value length
 *     a bucket         u64 root page, u64 sequence; if the page is 0, a leaf follows inline
 *
 * An element's offset counts from the element, and leads to its key, which its value follows.
 * Free pages still hold deleted Secrets, so nothing is read but what the tree leads to. */
#pragma once

#include "base/str.h"

struct bolt {
    struct str file;
    size_t page_len;
    uint64_t page_count, root;
    bool one_meta_damaged; /* so the tree may be that of the commit before the last */

    /* After a failure: what is wrong, and the page that was read last. */
    const char *damage;
    uint64_t page;
};

/* Is either meta at the start of this file, even a damaged one? */
bool bolt_recognise(struct str head);

/* Borrows the file. */
int bolt_open(struct bolt *out, struct str file);

/* Gives NULL to go on, or says what is wrong with the record. */
typedef const char *bolt_visitor(void *context, struct str key, struct str value);

/* Visits the records of one of the root's buckets, in order. 0 if there is no such bucket, 1 if
 * there is, and -1 on damage. */
int bolt_visit(struct bolt *bolt, const char *bucket, bolt_visitor *visit, void *context);
