#include "pattern/scanner.h"

int scan_start(struct scanner *scanner, struct pattern_error *error, struct arena *arena,
               struct str text)
{
    *scanner = (struct scanner){.arena = arena, .text = text, .rest = text, .error = error};
    size_t valid_len = utf8_valid_len(text);
    return valid_len == text.len ? 0 : scan_fail(scanner, valid_len, "the text is not UTF-8");
}

void scan_quirk(struct scanner *scanner, enum quirk_kind kind, struct str text)
{
    if (!scanner->quirks.found[kind].len)
        scanner->quirks.found[kind] = text;
}
