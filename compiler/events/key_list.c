#include "events/key_list.h"

#include <ctype.h>

static struct location current_line(const struct key_list *list)
{
    return (struct location){
        .file = list->stream->file, .line = (uint32_t)list->line_count, .column = 1};
}

/* LF, unless the first line ends with a CR alone. */
static char find_line_end(struct stream *stream)
{
    for (size_t off = 0; stream_want(stream, off + 1) && stream->ready.ptr[off] != '\n'; off++)
        if (off && stream->ready.ptr[off - 1] == '\r' && stream->ready.ptr[off] != '\r')
            return '\r';
    return '\n';
}

static int next_line(struct str *line, struct key_list *list)
{
    struct stream *stream = list->stream;
    list->line_count++;
    size_t searched_len = 0;
    const char *end;
    while (!(end = memchr(stream->ready.ptr + searched_len, list->line_end,
                          stream->ready.len - searched_len))) {
        searched_len = stream->ready.len;
        if (!stream_more(stream))
            break;
    }
    if (!end && (stream->state != STREAM_ENDED || !stream->ready.len))
        return stream_check(stream, current_line(list), list->diags);
    *line = str_slice(stream->ready, 0, end ? (size_t)(end - stream->ready.ptr) : searched_len);
    stream_consume(stream, line->len + (end != NULL));
    while (line->len && (line->ptr[line->len - 1] == '\r' || line->ptr[line->len - 1] == '\n'))
        line->len--;
    if (str_starts(*line, STR(TEXT_BOM))) /* files were joined */
        *line = str_from(*line, strlen(TEXT_BOM));
    return 1;
}

/* As in "\x2f\x72". */
static bool is_hex_escaped(struct str line)
{
    line = str_trim(line);
    while (line.len >= 4 && str_starts(line, STR("\\x")) && isxdigit((unsigned char)line.ptr[2]) &&
           isxdigit((unsigned char)line.ptr[3]))
        line = str_from(line, 4);
    /* The input may have been cut inside a byte. */
    return line.len < 4 && (!line.len || line.ptr[0] == '\\');
}

/* What a line that is no key shows the input to be, or NULL. Taken for keys, the values in these
 * forms would be printed. */
static const char *other_form(struct str line, bool is_first)
{
    if (str_starts(line, STR("\"ClusterID\" :")) || str_starts(line, STR("\"Key\" :")))
        return "the output of 'etcdctl -w fields'";
    if (is_hex_escaped(line))
        return "the output of 'etcdctl --hex', in which values look like keys";
    if (is_first && (str_is(line, "PUT") || str_is(line, "DELETE")))
        return "the plain output of 'etcdctl watch', in which values can look like keys";
    if (str_is(line, "{") || str_starts(line, STR("{\"")))
        return "JSON after other text, or the plain output of 'etcdctl get'";
    if (str_starts(line, STR("k8s\0")) || str_starts(line, STR("k8s:enc:")))
        return "the plain output of 'etcdctl get', in which values can look like keys";
    if (str_starts(line, STR("apiVersion:")) || str_starts(line, STR("kind:")))
        return "a Kubernetes manifest";
    if (binary_has_control(line))
        return "binary, as from 'etcdctl -w protobuf', or UTF-16 without a byte order mark";
    return NULL;
}

static int check_key(struct key_list *list, struct str key)
{
    const char *form = key.ptr[0] == '/' ? NULL : other_form(key, list->key_count == 0);
    if (!form && memchr(key.ptr, '\0', key.len))
        form = "binary, or UTF-16 without a byte order mark";
    if (!form)
        return 0;
    diag_error(list->diags, current_line(list), "unsupported-dump",
               "this is not a list of keys, but %s", form);
    return diag_fix(
        list->diags,
        "give etcdctl '-w json', or 'get --keys-only' without --hex, and save as UTF-8");
}

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

/* Why this line may not be the key that its author meant, or NULL. */
static const char *why_suspect(const struct key_list *list, struct str key)
{
    if (is_blank(key.ptr[0]) || is_blank(key.ptr[key.len - 1]))
        return "starts or ends with white space";
    if (strchr("#\"'`-*[", key.ptr[0]))
        return "starts like a comment, a quotation or an item of a list";
    if (key_has_wrong_start(key))
        return "holds a key, but does not start with its slash";
    /* etcdctl puts a blank line after each key. Kubernetes has one key without a slash. */
    if (key.ptr[0] != '/' && list->line_count == list->last_path_line + 1 && list->last_path_line &&
        !str_is(key, "compact_rev_key"))
        return "may be a value, or the rest of a name that holds a line break";
    return NULL;
}

int key_list_read(struct event *out, struct key_list *list)
{
    if (!list->line_end)
        list->line_end = find_line_end(list->stream);
    struct str key = {0};
    do {
        int status = next_line(&key, list);
        if (status <= 0)
            return status;
    } while (!key.len || (is_blank(key.ptr[0]) && !str_trim(key).len));
    if (check_key(list, key) < 0)
        return -1;

    const char *reason = list->warned ? NULL : why_suspect(list, key);
    if (reason) {
        int status = diag_risk(list->diags, current_line(list), "doubtful-key",
                               "this line %s, so it may be no key", reason);
        diag_set_fix(list->diags, "give one bare key a line, or what 'etcdctl get -w json' prints");
        if (status < 0)
            return -1;
        list->warned = true;
    }
    list->key_count++;
    list->last_path_line = key.ptr[0] == '/' ? list->line_count : 0;
    *out = (struct event){.type = EVENT_PUT, .key = key, .value_unknown = true};
    return 1;
}
