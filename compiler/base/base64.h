/* Standard base64 with padding, as etcdctl and our JSON use it for bytes. */
#pragma once

#include "base/buf.h"

void base64_encode(struct buf *out, struct str bytes);

/* Appends the bytes. False, with out unchanged, if text is not base64. */
bool base64_decode(struct buf *out, struct str text);

struct text_member {
    const char *name;
    struct str text;
};

/* How JSON and YAML carry bytes: as "NAME" if they are UTF-8, or else encoded, as "NAMEBase64". */
struct text_member text_or_base64(struct arena *arena, const char *name, struct str bytes);
