#include "base/base64.h"

#include "base/utf8.h"

#include <nettle/base64.h>

void base64_encode(struct buf *out, struct str bytes)
{
    if (bytes.len)
        base64_encode_raw(buf_extend(out, BASE64_ENCODE_RAW_LENGTH(bytes.len)), bytes.len,
                          (const uint8_t *)bytes.ptr);
}

bool base64_decode(struct buf *out, struct str text)
{
    struct base64_decode_ctx decoder;
    base64_decode_init(&decoder);
    size_t start = out->len, len = BASE64_DECODE_LENGTH(text.len);
    uint8_t *bytes = (uint8_t *)buf_extend(out, len);
    bool valid = base64_decode_update(&decoder, &len, bytes, text.len, text.ptr) &&
                 base64_decode_final(&decoder);
    out->len = start + (valid ? len : 0);
    return valid;
}

struct text_member text_or_base64(struct arena *arena, const char *name, struct str bytes)
{
    if (utf8_valid(bytes))
        return (struct text_member){name, bytes};
    struct buf encoded = {arena};
    base64_encode(&encoded, bytes);
    return (struct text_member){str_printf(arena, "%sBase64", name).ptr, buf_str(&encoded)};
}
