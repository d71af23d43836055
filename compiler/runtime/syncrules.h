/* libsyncrules: decides etcd keys from a snapshot.bin that `syncrules compile` wrote.
 *
 * A snapshot is checked whole when it is opened and never changes afterwards. Every other call
 * allocates nothing, takes no lock, reads nothing but its arguments and the snapshot, and may run
 * in many threads at once. Keys and values are bytes; a pointer may be NULL when its length is 0.
 * Lookups take time linear in the key and the value, and read the value only when it can change
 * their answer. */
#ifndef SYNCRULES_H
#define SYNCRULES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#define SR_API __attribute__((visibility("default")))
#else
#define SR_API
#endif

/* Opening and closing */

typedef struct sr_snapshot sr_snapshot;

enum {
    SR_OK = 0,
    SR_EIO = -1,      /* the file cannot be read; errno says why */
    SR_ECORRUPT = -2, /* a snapshot, but cut short or damaged */
    SR_EVERSION = -3, /* a snapshot in a newer format than this library reads */
    SR_ENOMEM = -4,
    SR_EFORMAT = -5, /* not a snapshot at all */
};

/* Maps and checks the file. *out is the caller's until sr_snapshot_close(), and NULL on failure.
 * While it is open the file may be replaced by rename, but must not be written in place. */
SR_API int sr_snapshot_open(sr_snapshot **out, const char *path);

/* The same for bytes at any address, which must stay unchanged until the snapshot is closed. */
SR_API int sr_snapshot_open_memory(sr_snapshot **out, const void *bytes, size_t len);

/* Accepts NULL. No other call on the snapshot may be running. */
SR_API void sr_snapshot_close(sr_snapshot *snapshot);

/* A constant phrase for any status. */
SR_API const char *sr_strerror(int status);

/* Is the event replicated? */

SR_API bool sr_should_sync_put(const sr_snapshot *snapshot, const char *key, size_t key_len,
                               const void *value, size_t value_len);
SR_API bool sr_should_sync_delete(const sr_snapshot *snapshot, const char *key, size_t key_len);

/* Batches and reasons */

typedef enum {
    SR_PUT,
    SR_DELETE,
    SR_PUT_KEY_ONLY, /* a PUT whose value is not at hand */
} sr_event_type;

typedef struct {
    sr_event_type type;
    const char *key;
    size_t key_len;
    const void *value; /* looked at for SR_PUT alone */
    size_t value_len;
} sr_event;

typedef enum {
    SR_ACTION_UNKNOWN, /* SR_PUT_KEY_ONLY: some values are replicated and some are not */
    SR_ACTION_IGNORE,
    SR_ACTION_SYNC,
    SR_ACTION_DELETE,
} sr_action;

#define SR_NONE UINT32_MAX

typedef struct {
    sr_action action;
    uint32_t layer, rule; /* SR_NONE when no layer concludes, and for SR_ACTION_UNKNOWN */
} sr_verdict;

/* The action for each of count events. For a full sync: with a snapshot larger than the
 * processor's cache, it is faster than a call for each. */
SR_API void sr_action_batch(const sr_snapshot *snapshot, const sr_event *events, size_t count,
                            sr_action *actions);

/* The action with the numbers of the deciding layer and rule; it touches no text. Where
 * SR_PUT_KEY_ONLY has one action for all values, they are those for the empty value. */
SR_API sr_verdict sr_decide(const sr_snapshot *snapshot, const sr_event *event);
SR_API void sr_decide_batch(const sr_snapshot *snapshot, const sr_event *events, size_t count,
                            sr_verdict *verdicts);

/* Contents. Each getter returns false for a number past the last, such as SR_NONE, and what it
 * gives lasts until the snapshot is closed. */

/* Not NUL-terminated. */
typedef struct {
    const char *ptr;
    size_t len;
} sr_text;

typedef struct {
    uint32_t format_version;
    uint32_t reading;      /* bits 0 to 3: equal-is-final, narrow-exemption, filter-concludes and
                              glob-crosses-slash */
    sr_text kvs_separator; /* empty: spaces or tabs */
    uint32_t layer_count, rule_count, pre_sync_count;
    uint64_t len, checksum; /* of the whole file */
} sr_info;

/* Layers are numbered in the order in which they are asked. */
typedef struct {
    sr_text source; /* "namespace/name" */
    int64_t weight;
    bool is_baseline;
    uint32_t first_rule, rule_count;
} sr_layer;

/* Rules are numbered by layer, then data key, then line. */
typedef struct {
    uint32_t layer;
    const char *data_key; /* such as "sync-prefix-file.txt" */
    sr_text text;
} sr_rule;

typedef struct {
    const char *name;
    size_t len;
} sr_section;

SR_API sr_info sr_snapshot_info(const sr_snapshot *snapshot);
SR_API bool sr_layer_get(const sr_snapshot *snapshot, uint32_t number, sr_layer *layer);
SR_API bool sr_rule_get(const sr_snapshot *snapshot, uint32_t number, sr_rule *rule);
SR_API bool sr_section_get(const sr_snapshot *snapshot, uint32_t number, sr_section *section);

/* The prefixes to copy before all others, in the order in which to copy them. */
SR_API bool sr_pre_sync_get(const sr_snapshot *snapshot, uint32_t number, sr_text *prefix);

#ifdef __cplusplus
}
#endif

#endif
