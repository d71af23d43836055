/* What a snapshot was compiled from, for people and for logs. */
#include "handle.h"

static sr_text public_text(const sr_snapshot *snapshot, const uint8_t *field)
{
    struct bytes bytes = text_at(snapshot, field);
    return (sr_text){(const char *)bytes.ptr, bytes.len};
}

sr_info sr_snapshot_info(const sr_snapshot *snapshot)
{
    return (sr_info){
        .format_version = load32(snapshot->file + HEADER_VERSION),
        .reading = snapshot->reading,
        .kvs_separator = public_text(snapshot, snapshot->file + HEADER_SEPARATOR),
        .layer_count = snapshot->layer_count,
        .rule_count = snapshot->rule_count,
        .pre_sync_count = snapshot->pre_sync_count,
        .len = snapshot->file_len,
        .checksum = load64(snapshot->file + snapshot->file_len - CHECKSUM_SIZE),
    };
}

bool sr_layer_get(const sr_snapshot *snapshot, uint32_t number, sr_layer *layer)
{
    if (number >= snapshot->layer_count)
        return false;
    const uint8_t *at = layer_at(snapshot, number);
    uint32_t first_rule = number ? load32(layer_at(snapshot, number - 1) + LAYER_RULES_END) : 0;
    *layer = (sr_layer){
        .source = public_text(snapshot, at + LAYER_SOURCE),
        .weight = (int64_t)load64(at + LAYER_WEIGHT),
        .is_baseline = load32(at + LAYER_IS_BASELINE) != 0,
        .first_rule = first_rule,
        .rule_count = load32(at + LAYER_RULES_END) - first_rule,
    };
    return true;
}

bool sr_rule_get(const sr_snapshot *snapshot, uint32_t number, sr_rule *rule)
{
    static const char *const data_keys[FORMAT_KIND_COUNT] = {
        "ignore-equal.txt",       "sync-equal-file.txt",      "ignore-prefix-file.txt",
        "sync-prefix-file.txt",   "sync-glob-file.txt",       "sync-regexp-file.txt",
        "sync-kvs-file.txt",      "ignore-kvs-file.txt",      "sync-delete-prefix-file.txt",
        "sync-delete-ignore.txt", "pre-sync-prefix-file.txt",
    };
    if (number >= snapshot->rule_count)
        return false;
    *rule = (sr_rule){.layer = rule_layer(snapshot, number),
                      .data_key = data_keys[rule_kind(snapshot, number)],
                      .text = public_text(snapshot, rule_at(snapshot, number) + RULE_TEXT)};
    return true;
}

bool sr_section_get(const sr_snapshot *snapshot, uint32_t number, sr_section *section)
{
    static const char *const names[SECTION_COUNT] = {
        "text", "kvs", "automata", "marks", "trie", "rules", "layers", "pre-sync",
    };
    if (number >= SECTION_COUNT)
        return false;
    *section = (sr_section){names[number], section_at(snapshot, number).len};
    return true;
}

bool sr_pre_sync_get(const sr_snapshot *snapshot, uint32_t number, sr_text *prefix)
{
    if (number >= snapshot->pre_sync_count)
        return false;
    *prefix = public_text(snapshot, snapshot->pre_sync + (size_t)number * TEXT_SIZE);
    return true;
}
