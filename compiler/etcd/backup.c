#include "etcd/backup.h"

#include "base/sha256.h"
#include "base/task.h"
#include "etcd/bolt.h"
#include "etcd/protobuf.h"
#include "etcd/replay.h"

#include <inttypes.h>

enum {
    SECTOR_LEN = 512,  /* pages are multiples of it, which is how etcd itself spots a hash */
    REVISION_LEN = 17, /* u64 revision, '_', u64 place in the transaction; then 't' for a DELETE */
    FIELD_KEY = 1,     /* of mvccpb.KeyValue */
    FIELD_VALUE = 5,
    PROGRESS_STEP_LEN = 4 << 20,
};

struct log_reader {
    struct store *out;
    struct bolt bolt;
    struct replay replay;
    struct str last_revision;
    struct backup_progress progress;
    size_t done_len;
    int status; /* as from bolt_visit() */
};

static int64_t revision_number(struct str revision)
{
    uint64_t number = 0;
    for (size_t i = 0; i < sizeof number; i++)
        number = number << 8 | (uint8_t)revision.ptr[i];
    return (int64_t)(number & INT64_MAX);
}

static bool read_key_value(struct record *record, struct str message)
{
    for (struct wire_field field; message.len;) {
        if (!wire_next(&field, &message))
            return false;
        if (field.number != FIELD_KEY && field.number != FIELD_VALUE)
            continue;
        if (field.type != WIRE_BYTES)
            return false;
        *(field.number == FIELD_KEY ? &record->key : &record->value) = field.bytes;
    }
    return record->key.len > 0;
}

static const char *replay_record(void *context, struct str revision, struct str message)
{
    struct log_reader *reader = context;
    bool is_delete = revision.len == REVISION_LEN + 1 && revision.ptr[REVISION_LEN] == 't';
    if ((revision.len != REVISION_LEN && !is_delete) || revision.ptr[8] != '_')
        return "a record has no revision";
    if (str_compare(reader->last_revision, revision) >= 0)
        return "its revisions are out of order";
    reader->last_revision = revision;

    /* A restore with --bump-revision leaves an empty record, for good. */
    if (!message.len && !is_delete)
        return NULL;
    struct record record = {.value = STR(""), .revision = revision_number(revision)};
    if (!read_key_value(&record, message))
        return "a record is malformed";
    if (is_delete)
        replay_delete(&reader->replay, record.key, record.revision);
    else
        replay_put(&reader->replay, record);

    size_t step = reader->done_len / PROGRESS_STEP_LEN;
    reader->done_len += message.len;
    if (reader->progress.report && reader->done_len / PROGRESS_STEP_LEN > step)
        reader->progress.report(reader->progress.context, reader->done_len);
    return NULL;
}

static void read_log(struct log_reader *reader)
{
    reader->status = bolt_visit(&reader->bolt, "key", replay_record, reader);
    *reader->out = replay_finish(&reader->replay);
}

/* The store goes to the replay's arena, which the hash leaves alone. */
static void read_log_beside(struct arena *unused, void *reader)
{
    (void)unused;
    read_log(reader);
}

static bool has_digest(struct str content, struct str digest, struct backup_progress progress)
{
    struct arena scratch = {0};
    struct sha256 *hash = sha256_create(&scratch);
    for (size_t off = 0, end; off < content.len; off = end) {
        end = content.len - off > PROGRESS_STEP_LEN ? off + PROGRESS_STEP_LEN : content.len;
        sha256_add(hash, str_slice(content, off, end));
        if (progress.report)
            progress.report(progress.context, end);
    }
    uint8_t actual[SHA256_LEN];
    sha256_finish(actual, hash);
    arena_release(&scratch);
    return str_eq((struct str){(const char *)actual, sizeof actual}, digest);
}

/* The hash takes longest, so the log is read beside it, and only the hash reports progress. */
static bool read_log_and_verify(struct log_reader *reader, struct str digest)
{
    struct backup_progress progress = reader->progress;
    struct str content = reader->bolt.file;
    reader->progress = (struct backup_progress){0};
    struct arena scratch = {0};
    struct task *reading = task_start(&scratch, read_log_beside, reader);
    bool verified = has_digest(content, digest, progress);
    task_wait(reading);
    arena_release(&scratch);
    return verified;
}

static int refuse(struct diags *diags, const char *path, const char *damage)
{
    diag_error(diags, (struct location){path}, "damaged-backup", "the backup is damaged: %s",
               damage);
    return diag_fix(diags, "copy it again, or take another with 'etcdctl snapshot save'");
}

int backup_parse(struct store *out, struct arena *arena, struct str bytes, const char *path,
                 struct backup_progress progress, struct diags *diags)
{
    size_t hash_len = bytes.len % SECTOR_LEN;
    struct str content = str_slice(bytes, 0, bytes.len - hash_len);
    struct log_reader reader = {.out = out, .replay = {arena}, .progress = progress};
    *out = (struct store){0};
    if (hash_len && hash_len != SHA256_LEN)
        return refuse(diags, path, "it is cut short, or something was added to its end");
    if (bolt_open(&reader.bolt, content) < 0)
        return refuse(diags, path, reader.bolt.damage);
    if (!hash_len)
        read_log(&reader);
    else if (!read_log_and_verify(&reader, str_from(bytes, content.len)))
        return refuse(diags, path, "it does not match the SHA-256 hash at its end");
    if (reader.status < 0)
        return refuse(
            diags, path,
            str_printf(arena, "%s, at page %" PRIu64, reader.bolt.damage, reader.bolt.page).ptr);
    if (!reader.status) {
        diag_error(diags, (struct location){path}, "not-a-backup",
                   "this is a bbolt database, but not etcd's: it has no bucket 'key'");
        return diag_fix(diags, "give what 'etcdctl snapshot save' writes, or member/snap/db");
    }
    int status = 0;
    if (reader.bolt.one_meta_damaged) {
        status =
            diag_risk(diags, (struct location){path}, "damaged-header",
                      "one of the backup's two headers is damaged, so its last change may be lost");
        diag_set_fix(diags, "take another with 'etcdctl snapshot save'");
    }
    out->hash_verified = hash_len > 0;
    out->is_backup = true;
    return status;
}
