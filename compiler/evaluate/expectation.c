#include "evaluate/expectation.h"

#include "base/base64.h"
#include "base/escape.h"
#include "base/file.h"
#include "base/suggest.h"
#include "input/caps.h"
#include "input/document.h"

struct reader {
    struct arena *arena;
    struct diags *diags;
    const struct node *map; /* of the case */
};

/* The result's ptr is NULL when the member is absent or wrong. */
static struct str read_text(const struct reader *reader, const char *name)
{
    const struct node *node;
    node_optional(&node, reader->map, name, NODE_STRING, reader->diags);
    return node ? node->text : (struct str){0};
}

static bool is_null(const struct reader *reader, const char *name)
{
    const struct node *node = node_get(reader->map, name);
    return node && node->type == NODE_NULL;
}

static struct str read_bytes(const struct reader *reader, const char *name, const char *base64_name)
{
    struct str text = read_text(reader, name), encoded = read_text(reader, base64_name);
    if (!encoded.ptr)
        return text;
    struct location loc = node_get(reader->map, base64_name)->loc;
    struct buf bytes = {reader->arena};
    if (text.ptr) {
        diag_error(reader->diags, loc, "invalid-test", "the case has both %s and %s", name,
                   base64_name);
        diag_fix(reader->diags, "keep one of them");
    } else if (!base64_decode(&bytes, str_trim(encoded))) {
        diag_error(reader->diags, loc, "invalid-test", "%s is not base64", base64_name);
        diag_fix(reader->diags, "write it on one line, with its '=' padding, or use %s", name);
    }
    return buf_str(&bytes);
}

/* The index of the member's word among the choices, in any case; -1 when it is absent or wrong. */
static int read_choice(const struct reader *reader, const char *name, const char *const *choices,
                       int count)
{
    struct suggestion suggestion = {read_text(reader, name)};
    if (!suggestion.typed.ptr)
        return -1;
    str_vec words = {0};
    for (int i = 0; i < count; i++) {
        suggestion_offer(&suggestion, str_of(choices[i]));
        if (suggestion.best.len && suggestion.distance == 0)
            return i;
        VEC_PUSH(reader->arena, &words, str_of(choices[i]));
    }
    diag_error(reader->diags, node_get(reader->map, name)->loc, "invalid-test", "unknown %s '%.*s'",
               name, STR_ARG(suggestion.typed));
    if (suggestion.best.len)
        return diag_fix(reader->diags, "did you mean '%.*s'?", STR_ARG(suggestion.best));
    return diag_fix(reader->diags, "choose from %s", str_join(reader->arena, &words, ", ").ptr);
}

static enum action read_action(const struct reader *reader)
{
    const char *names[] = {action_name(ACTION_IGNORE), action_name(ACTION_SYNC),
                           action_name(ACTION_DELETE)};
    return (enum action)(ACTION_IGNORE + read_choice(reader, "action", names, COUNT_OF(names)));
}

static struct str read_data_key(const struct reader *reader)
{
    const char *names[KIND_COUNT];
    for (enum rule_kind kind = 0; kind < KIND_COUNT; kind++)
        names[kind] = kinds[kind].data_key;
    int kind = read_choice(reader, "dataKey", names, KIND_COUNT);
    return str_of(kind < 0 ? NULL : names[kind]);
}

static struct event read_event(const struct reader *reader)
{
    const char *names[] = {event_name(EVENT_PUT), event_name(EVENT_DELETE)};
    struct event event = {0};
    if (read_choice(reader, "event", names, COUNT_OF(names)) == EVENT_DELETE)
        event.type = EVENT_DELETE;
    event.key = read_bytes(reader, "key", "keyBase64");
    event.value = read_bytes(reader, "value", "valueBase64");
    event.value_unknown = event.type == EVENT_PUT && !event.value.ptr;
    return event;
}

/* Reports a case that is incomplete, or that no rules could pass. */
static void check_whole(const struct expectation *test, struct diags *diags)
{
    if (!test->event.key.ptr) {
        diag_error(diags, test->loc, "invalid-test", "the case has no key");
        diag_fix(diags, "add 'key: /registry/...'");
    } else if (test->action == ACTION_UNKNOWN) {
        diag_error(diags, test->loc, "invalid-test", "the case has no action");
        diag_fix(diags, "add 'action:' with sync, delete or ignore");
    } else if (test->action != ACTION_IGNORE &&
               test->action != action_replicating(test->event.type)) {
        diag_error(diags, test->loc, "invalid-test", "the action of a %s event is never %s",
                   event_name(test->event.type), action_name(test->action));
        diag_fix(diags, "'event: put', the default, gives sync or ignore; 'event: delete' gives "
                        "delete or ignore");
    }
}

static void read_case(expectation_vec *out, const struct reader *reader)
{
    static const char *const members[] = {"name",    "event",       "key",    "keyBase64",
                                          "value",   "valueBase64", "action", "source",
                                          "dataKey", "rule",        NULL};
    if (node_expect(reader->map, NODE_MAP, "a case", reader->diags))
        return;
    size_t diags_before = reader->diags->list.count;
    node_check_members(reader->map, members, "a case", reader->diags);
    const struct node *name = node_get(reader->map, "name");
    struct expectation test = {reader->map->loc};
    /* A name is only shown, so "name: 404" needs no quotes. */
    test.name = name && name->type == NODE_NUMBER ? name->text : read_text(reader, "name");
    test.event = read_event(reader);
    test.action = read_action(reader);
    test.source = read_text(reader, "source");
    test.data_key = read_data_key(reader);
    test.rule = read_text(reader, "rule");
    test.no_layer =
        is_null(reader, "source") || is_null(reader, "dataKey") || is_null(reader, "rule");
    if (reader->diags->list.count == diags_before)
        check_whole(&test, reader->diags);
    if (!test.name.len)
        test.name = str_printf(reader->arena, "%s %s", event_name(test.event.type),
                               escaped(reader->arena, escape_terminal, test.event.key));
    VEC_PUSH(reader->arena, out, test);
}

static void read_document(expectation_vec *out, struct arena *arena, const struct node *root,
                          struct diags *diags)
{
    static const char *const members[] = {"tests", NULL};
    const struct node *tests;
    if (node_expect(root, NODE_MAP, "a file of tests", diags)) {
        diag_fix(diags, "start it with 'tests:', then list the cases");
        return;
    }
    node_check_members(root, members, "a file of tests", diags);
    node_optional(&tests, root, "tests", NODE_LIST, diags);
    if (tests)
        VEC_EACH (const struct node *const, item, &tests->items)
            read_case(out, &(struct reader){.arena = arena, .diags = diags, .map = *item});
}

int expectations_read(expectation_vec *out, struct arena *arena, const char *path,
                      struct diags *diags)
{
    struct str bytes;
    node_vec documents = {0};
    size_t errors_before = diag_count(diags, SEVERITY_ERROR);
    if (file_read(&bytes, arena, path, LIMIT_FILE_LEN, diags) ||
        documents_parse(&documents, arena, bytes, path, diags))
        return -1;
    VEC_EACH (const struct node *const, root, &documents)
        read_document(out, arena, *root, diags);
    return diag_count(diags, SEVERITY_ERROR) > errors_before ? -1 : 0;
}
