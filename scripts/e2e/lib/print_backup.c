/* Prints "KEY VALUE", in base64, for each key of a backup. syncrules itself never prints a value.
 */
#include "base/base64.h"
#include "base/file.h"
#include "etcd/backup.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    struct arena arena = {0};
    struct diags diags = {&arena};
    struct buf out = {&arena};
    struct str bytes;
    struct store store = {0};
    if (argc == 2 && file_read(&bytes, &arena, argv[1], SIZE_MAX / 2, &diags) == 0)
        backup_parse(&store, &arena, bytes, argv[1], (struct backup_progress){0}, &diags);
    store_sort(&store);
    VEC_EACH (const struct record, record, &store.records) {
        base64_encode(&out, record->key);
        buf_putc(&out, ' ');
        base64_encode(&out, record->value);
        buf_putc(&out, '\n');
    }
    fputs(buf_str(&out).ptr, stdout);
    VEC_EACH (const struct diag, diag, &diags.list)
        fprintf(stderr, "%s\n", diag->message.ptr);
    int status = diags.list.count > 0;
    arena_release(&arena);
    return status;
}
