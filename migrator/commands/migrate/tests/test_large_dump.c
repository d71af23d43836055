/* migrate keeps only the sources of a large dump, and plans as it would with all of it. */
#include "base/buf.h"
#include "support/shell.h"

enum { STRANGER_LEN = 100000 };

#define LABEL "\"labels\": {\"etcd-sync.cpaas.io/enabled\": \"true\"}, "

struct form {
    const char *head, *between, *tail;
    bool is_block; /* as kubectl writes YAML; otherwise JSON */
};

static void add_item(struct buf *out, const struct form *form, const char *ns, const char *name,
                     const char *labels, const char *data_key, const char *line)
{
    struct str metadata =
        str_printf(test_arena, "{%s\"namespace\": \"%s\", \"name\": \"%s\"}", labels, ns, name);
    buf_printf(
        out,
        form->is_block
            ? "apiVersion: v1\n  kind: ConfigMap\n  metadata: %s\n  data:\n    %s: |\n      %s\n"
            : "{\"apiVersion\": \"v1\", \"kind\": \"ConfigMap\", \"metadata\": %s, "
              "\"data\": {\"%s\": \"%s\"}}",
        metadata.ptr, data_key, line);
}

/* The same lines, whatever the length of the strangers. */
static void write_dump(const struct form *form, size_t stranger_len)
{
    struct buf text = {test_arena}, filler = {test_arena};
    while (filler.len < stranger_len)
        buf_puts(&filler, "étranger");
    buf_puts(&text, form->head);
    for (size_t i = 0; i < 100; i++) {
        buf_puts(&text, i ? form->between : "");
        if (i == 40)
            add_item(&text, form, "cpaas-system", "etcd-sync-ignore-text", "",
                     "sync-prefix-file.txt", "/registry/tekton.dev/");
        else if (i == 70)
            add_item(&text, form, "m", "rules", LABEL, "ignore-prefix-file.txt",
                     "/registry/tekton.dev/runs/");
        else
            add_item(&text, form, "default", str_printf(test_arena, "s%zu", i).ptr, "", "text",
                     buf_str(&filler).ptr);
    }
    buf_puts(&text, form->tail);
    test_write("dump", buf_str(&text));
}

static void strangers_are_not_kept(void **state)
{
    (void)state;
    static const struct form forms[] = {
        {.head = "apiVersion: v1\nitems:\n- ",
         .between = "- ",
         .tail = "kind: List\n",
         .is_block = true},
        {.head = "{\"items\": [\n  ", .between = ",\n  ", .tail = "\n], \"kind\": \"List\"}\n"},
        {.head = "{\"items\": [", .between = ",", .tail = "], \"kind\": \"List\"}"},
    };
    test_write("products.yaml",
               STR("products:\n  tekton: {namespace: tekton, groups: [tekton.dev]}\n"));
    const char *migrate = "rm -rf out; syncrules migrate dump --products products.yaml -o out >&2\n"
                          "cat out/plan.json out/products/tekton/configmap.yaml";
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        write_dump(&forms[i], 1);
        struct str expected = shell_expect(0, "%s", migrate).out;
        assert_contains(expected, "m/rules");
        write_dump(&forms[i], STRANGER_LEN);
        assert_str(shell_expect(0, "%s", migrate).out, expected.ptr);
        assert_true(test_read(test_path("out/baseline/sync-key-cm.yaml")).len < 3 * STRANGER_LEN);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(strangers_are_not_kept)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
