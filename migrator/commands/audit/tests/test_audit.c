/* The audit, on backups of real clusters and on small dumps that are written here. */
#include "base/escape.h"
#include "commands/audit/wording.h"
#include "rules/source.h"
#include "support/manifests.h"
#include "support/shell.h"

#define REAL "cd \"$TESTDATA\"/backups\n"
#define CRDS "apiextensions.k8s.io/customresourcedefinitions/"

/* A cluster is rows of "KEY UID [WORD]...", parted by ';'. Keys go without /registry/.
 *
 *     <KIND:NAME:UID   an owner: a ConfigMap, Secret or Namespace, or else of the API x.io/v1
 *     +FINALIZER       !  terminating       @MINUTE  when it was created       v2  its version
 *
 * A UID of "enc:NAME" makes the value ciphertext. A CRD's key defines its kind, in v1. */
static json_t *owner_json(struct str word)
{
    struct str kind, name;
    str_next(&kind, &word, ':');
    str_next(&name, &word, ':');
    bool is_core = str_is(kind, "ConfigMap") || str_is(kind, "Secret") || str_is(kind, "Namespace");
    return json_pack("{ss ss% ss% ss%}", "apiVersion", is_core ? "v1" : "x.io/v1", "kind", kind.ptr,
                     kind.len, "name", name.ptr, name.len, "uid", word.ptr, word.len);
}

static struct str value_of(struct str key, struct str words)
{
    struct str uid, word;
    str_next(&uid, &words, ' ');
    if (str_starts(uid, STR("enc:")))
        return str_printf(test_arena, "k8s:enc:aescbc:v1:%.*s:NEVER-PRINTED%.*s",
                          STR_ARG(str_from(uid, 4)), STR_ARG(words));
    json_t *owners = json_array(), *finalizers = json_array();
    json_t *metadata = json_pack("{ss% so so}", "uid", uid.ptr, uid.len, "ownerReferences", owners,
                                 "finalizers", finalizers);
    json_t *object = json_pack("{ss ss so}", "apiVersion", "x.io/v1", "note", "NEVER-PRINTED",
                               "metadata", metadata);
    while (str_next(&word, &words, ' ')) {
        struct str rest = str_copy(test_arena, str_from(word, 1));
        if (word.ptr[0] == '<')
            json_array_append_new(owners, owner_json(rest));
        else if (word.ptr[0] == '+')
            json_array_append_new(finalizers, json_string(rest.ptr));
        else if (word.ptr[0] == '!')
            json_object_set_new(metadata, "deletionTimestamp", json_string("2026-01-01T00:00:00Z"));
        else if (word.ptr[0] == '@')
            json_object_set_new(metadata, "creationTimestamp",
                                json_sprintf("2026-01-01T00:%s:00Z", rest.ptr));
        else
            json_object_set_new(object, "apiVersion", json_sprintf("x.io/v%s", rest.ptr));
    }
    if (str_is(key, CRDS "things.x.io"))
        json_object_update_new(object, json_pack("{ss s{ss s{ss ss} s[{ss}]}}", "kind",
                                                 "CustomResourceDefinition", "spec", "group",
                                                 "x.io", "names", "kind", "Thing", "plural",
                                                 "things", "versions", "name", "v1"));
    char *text = json_dumps(object, JSON_COMPACT);
    json_decref(object);
    arena_defer(test_arena, free, text);
    return str_of(text);
}

static void write_cluster(const char *name, const char *rows)
{
    struct buf dump = {test_arena};
    for (struct str rest = str_of(rows), row, key; str_next(&row, &rest, ';');) {
        row = str_trim(row);
        str_next(&key, &row, ' ');
        buf_printf(&dump, "{\"event\":\"put\",\"key\":\"/registry/%.*s\",\"value\":%s}\n",
                   STR_ARG(key), escaped(test_arena, escape_quoted, value_of(key, row)));
    }
    test_write(name, buf_str(&dump));
}

/* Copies ConfigMaps and Secrets in the namespace a, but for names that start with "no". */
#define RULES                                                                          \
    "{apiVersion: v1, kind: ConfigMap, metadata: {name: etcd-sync-ignore-text, "       \
    "namespace: cpaas-system}, data: {"                                                \
    "ignore-prefix-file.txt: \"/registry/configmaps/a/no\\n/registry/secrets/a/no\", " \
    "sync-prefix-file.txt: \"/registry/configmaps/a/\\n/registry/secrets/a/\\n"        \
    "/registry/namespaces/a\\n/registry/x.io/things/c/\", %s}}"

static struct str last_segment(const json_t *key)
{
    const char *text = json_string_value(key);
    return text ? str_of(strrchr(text, '/') + 1) : STR("");
}

/* "CODE/CAUSE NAME<RELATED" for each finding, and then the status. */
static struct str run_audit(json_t **report, const char *options)
{
    struct outcome outcome = shell("syncrules audit primary --format json %s", options);
    assert_lacks(outcome.out, "NEVER-PRINTED");
    *report = test_json(outcome.out);
    struct buf text = {test_arena};
    static const char *const lists[] = {"findings", "missed", "surplus"};
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        size_t i;
        json_t *finding;
        json_array_foreach (json_object_get(*report, lists[list]), i, finding) {
            struct str related = last_segment(json_object_get(finding, "related"));
            buf_printf(&text, "%s/%s %s%s%.*s; ",
                       json_string_value(json_object_get(finding, "code")),
                       json_string_value(json_object_get(finding, "cause")),
                       last_segment(json_object_get(finding, "key")).ptr, related.len ? "<" : "",
                       STR_ARG(related));
        }
    }
    buf_printf(&text, "%d", outcome.status);
    return buf_str(&text);
}

struct scene {
    const char *primary, *standby; /* both also get the Namespace a; standby may be NULL */
    const char *expected;
    const char *more_rules, *options;
};

static json_t *play(const struct scene *scene)
{
    write_cluster("primary", str_printf(test_arena, "namespaces/a ns @00;%s", scene->primary).ptr);
    if (scene->standby)
        write_cluster("standby",
                      str_printf(test_arena, "namespaces/a ns @00;%s", scene->standby).ptr);
    test_write("rules.yaml",
               str_printf(test_arena, "---\n" RULES, scene->more_rules ? scene->more_rules : ""));
    json_t *report;
    assert_str(run_audit(&report, str_printf(test_arena, "--rules rules.yaml %s %s",
                                             scene->standby ? "--standby standby" : "",
                                             scene->options ? scene->options : "")
                                      .ptr),
               scene->expected);
    return report;
}

#define PLAY(...) play(&(struct scene){.primary = __VA_ARGS__})
#define CM "configmaps/a/"

static void the_collector_is_followed(void **state)
{
    (void)state;
    PLAY(CM "no 1;" CM "b 2 <ConfigMap:no:1;" CM "c 3 <ConfigMap:b:2;" CM "d 4 <ConfigMap:c:3",
         .expected = "orphaned/owner-not-copied b<no; orphaned/owner-deleted c<b; "
                     "orphaned/owner-deleted d<c; 1");
    /* One owner is enough, and a cycle holds itself. */
    PLAY(CM "no 1;" CM "b 2 <ConfigMap:no:1 <ConfigMap:c:3;" CM "c 3 <ConfigMap:b:2",
         .expected = "0");
    PLAY(CM "b 1;" CM "c 2 <ConfigMap:b:old", .expected = "orphaned/owner-gone c<b; 1");
    PLAY(CM "no 1;" CM "b 2 <ConfigMap:no:1 +keep;" CM "c 3 <ConfigMap:b:2",
         .expected = "orphaned/owner-not-copied b<no; at-risk/owner-held c<b; 1");
    PLAY(CM "no 1;" CM "b 2 <ConfigMap:no:1 +orphan;" CM "c 3 <ConfigMap:b:2",
         .expected = "orphaned/owner-not-copied b<no; 1");
    PLAY(CM "no 1;" CM "b 2 <ConfigMap:no:1 +keep +foregroundDeletion;" CM "c 3 <ConfigMap:b:2",
         .expected = "orphaned/owner-not-copied b<no; orphaned/owner-deleted c<b; 1");
    PLAY("namespaces/b 1; namespaces/aa 2 <Namespace:b:1",
         "namespaces/aa 2 <Namespace:b:1; configmaps/aa/own 3",
         .expected = "orphaned/owner-not-copied aa<b; orphaned/container-deleted own<aa; 1");
    /* A cluster-scoped object cannot have a namespaced owner. */
    PLAY(CM "no 1; namespaces/aa 2 <ConfigMap:no:1", .expected = "0");
}

static void the_standbys_own_objects_count(void **state)
{
    (void)state;
    PLAY(CM "b 1", CM "b 2;" CM "no-c 3 <ConfigMap:b:2;" CM "no-d 4 <ConfigMap:no-c:3",
         .expected = "orphaned/owner-replaced no-c<b; orphaned/owner-deleted no-d<no-c; "
                     "overwrites/other-uid b; 1");
    PLAY(CM "no 1;" CM "b 2 <ConfigMap:no:1", CM "no 9",
         .expected = "orphaned/owner-differs b<no; missed/orphaned b<no; 1");
    PLAY("namespaces/aa 1 !", "namespaces/aa 1 !; configmaps/aa/own 2",
         .expected = "terminating/container-terminating own<aa; terminating/deletion-copied aa; 1");
    PLAY(CM "b 1", CM "b 1 ! +keep",
         .expected = "terminating/standby-alone b; differs/other-value b; 1");
    PLAY("namespaces/aa 1 !", .expected = "terminating/deletion-copied aa; 3");
    PLAY(CM "b 1 !", .expected = "terminating/deletion-copied b; 0");
    /* The standby's own Namespace takes a copy along, though both sides have that. */
    PLAY("namespaces/c 1;" CRDS "things.x.io 2; x.io/things/c/t 3",
         "namespaces/c 8 !;" CRDS "things.x.io 9; x.io/things/c/t 3",
         .expected = "terminating/container-terminating t<c; terminating/standby-alone c; 1");
}

static void an_owner_without_a_crd_dooms_nothing(void **state)
{
    (void)state;
    static const char primary[] = CRDS "things.x.io 1; x.io/things/a/t 2;" CM "b 3 <Thing:t:2";
    PLAY(primary, CM "b 3 <Thing:t:2", .expected = "0");
    PLAY(primary, CRDS "things.x.io 9;" CM "b 3 <Thing:t:2",
         .expected = "orphaned/owner-not-copied b<t; 1");
    PLAY(primary, .expected = "orphaned/owner-not-copied b<t; 1");
    PLAY(CM "no 1;" CM "b 2 <ConfigMap:no:1 <Unheard:u:7", .expected = "0");
}

static const char *member(const json_t *report, const char *list, const char *name)
{
    return json_string_value(
        json_object_get(json_array_get(json_object_get(report, list), 0), name));
}

static void what_a_copy_needs_must_be_there(void **state)
{
    (void)state;
    static const char primary[] = CRDS "things.x.io 1; x.io/things/c/t 2 v2";
    static const char both[] = "no-crd/absent t<things.x.io; no-namespace/absent t<c; 0";
    assert_string_equal(member(PLAY(primary, .expected = both), "findings", "severity"), "note");
    assert_string_equal(
        member(PLAY(primary, "x.io/things/c/t 2 v2",
                    .expected = "no-crd/absent t<things.x.io; no-namespace/absent t<c; 1"),
               "findings", "severity"),
        "error");
    PLAY(primary, CRDS "things.x.io 9; namespaces/c 8; x.io/things/c/t 2 v2",
         .expected = "no-crd/version-absent t<things.x.io; 1");

    static const char family[] = CM "b 1; secrets/a/c 2 <ConfigMap:b:1";
    PLAY(family, .more_rules = "pre-sync-prefix-file.txt: /registry/secrets/",
         .expected = "owner-later/pre-sync-order c<b; 3");
    PLAY(family, .expected = "0",
         .more_rules = "pre-sync-prefix-file.txt: \"/registry/conf\\n/registry/secrets/\"");
}

static void ciphertext_is_never_called_sound(void **state)
{
    (void)state;
    json_t *report =
        PLAY("secrets/a/s enc:k1;" CM "b 1 <Secret:s:7", .expected = "not-examined/encrypted s; 3");
    assert_int_equal(json_integer_value(json_object_get(report, "notExamined")), 1);
    PLAY("secrets/a/no enc:k1;" CM "b 1 <Secret:no:7",
         .expected = "orphaned/owner-not-copied b<no; 1");
    PLAY("secrets/a/no enc:k1 x;" CM "b 1 <Secret:no:7", "secrets/a/no enc:k1 y;" CM "b 1",
         .expected = "at-risk/owner-unknown b<no; differs/other-value b; 3");
    PLAY("secrets/a/s enc:k1 x", "secrets/a/s enc:k1 y",
         .expected = "at-risk/may-overwrite s; not-examined/encrypted s; 3");
    PLAY("secrets/a/s enc:k1", "secrets/a/s enc:k1; secrets/b/own enc:k2",
         .expected = "not-examined/encrypted s; encrypted/other-key s; 3");
    PLAY("secrets/a/s enc:k1; secrets/a/no enc:k1",
         .expected = "not-examined/encrypted s; encrypted/kvs-rule s; 3",
         .more_rules = "ignore-kvs-file.txt: /registry/secrets/ token");
    assert_contains(shell_expect(3, "syncrules audit primary --rules rules.yaml").out,
                    "The rule is ignore-kvs-file.txt");
}

/* A standby whose backup holds the ConfigMap b/rules, with more of its metadata and one regexp. */
static void store_source(bool with_baseline, const char *metadata, const char *regexp)
{
    struct str values[] = {
        str_printf(test_arena,
                   "{\"metadata\":{\"uid\":\"r\",\"labels\":{\"" LABEL_ENABLED
                   "\":\"true\"},%s},\"data\":{\"sync-regexp-file.txt\":\"%s\"}}",
                   metadata, regexp),
        STR("{\"metadata\":{\"uid\":\"b\"}}")};
    const char *const ids[] = {"b/rules", BASELINE_NAMESPACE "/" BASELINE_NAME};
    struct buf dump = {test_arena};
    for (size_t i = 0; i < (with_baseline ? 2 : 1); i++)
        buf_printf(&dump, "{\"event\":\"put\",\"key\":\"/registry/configmaps/%s\",\"value\":%s}\n",
                   ids[i], escaped(test_arena, escape_quoted, values[i]));
    test_write("standby", buf_str(&dump));
}

#define MARKED(status) "\"annotations\":{\"" ANNOTATION_STATUS "\":\"" status "\"}"

static void rules_in_doubt_are_never_called_clean(void **state)
{
    (void)state;
    static const char audit[] =
        "syncrules audit primary --standby standby --skip-rejected --accept nothing-copied";
    write_cluster("primary", "namespaces/a ns");
    store_source(true, MARKED("accepted"), "^/x");
    assert_contains(shell_expect(0, "%s --strict", audit).out, "Ready for a failover");

    static const char *const rows[][2] = {
        {MARKED("rejected"), "^/x"},
        {MARKED("accepted"), "("},
        {MARKED("accepted") ",\"deletionTimestamp\":\"2026-01-01T00:00:00Z\"", "^/x"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        store_source(true, rows[i][0], rows[i][1]);
        struct outcome outcome = shell_expect(3, "%s", audit);
        assert_contains(outcome.out, "What is in force of b/rules is not");
        assert_contains(outcome.err, "b/rules is ");
        assert_contains(shell_expect(0, "%s --format json --accept rules-in-doubt", audit).out,
                        "\"inDoubt\":[\"b/rules\"]");
    }
    store_source(false, MARKED("accepted"), "^/x");
    assert_contains(shell_expect(3, "%s", audit).out, "in force of " BASELINE_NAMESPACE "/");
    assert_contains(shell_expect(3, "syncrules audit standby --standby ./standby").out,
                    "Both backups are of one cluster");
}

static void missed_and_surplus_keys_get_a_cause(void **state)
{
    (void)state;
    static const char glob[] = "sync-glob-file.txt: /registry/roles/*/*";
    PLAY(CM "old 1 @01;" CM "new 2 @09", "leases/a/l 3 @05; roles/a/r 4 @02;" CM "own 5 @03",
         .more_rules = glob,
         .expected = "missed/unexplained old; missed/newer new; surplus/deletes-not-copied r; "
                     "surplus/unexplained own; 1");
    PLAY("", CM "b 1 @09", .expected = "surplus/newer b; 3");
    PLAY("", CM "b 1 @09", .options = "--accept lag", .expected = "surplus/newer b; 0");

    test_write("check.json",
               STR("{\"localMissedKeys\":[\"/registry/" CM "b\",\"/registry/" CM "z\",\"/x/y\"],"
                   "\"localSurplusKeys\":[\"/registry/roles/a/r\"]}"));
    static const char *const options[] = {"--monitor check.json", "--standby check.json"};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        PLAY(CM "no 1;" CM "b 2 <ConfigMap:no:1", .more_rules = glob, .options = options[i],
             .expected = "orphaned/owner-not-copied b<no; missed/orphaned b<no; "
                         "missed/out-of-scope y; missed/newer z; surplus/deletes-not-copied r; 1");
    test_write("check.json", STR("{\"localMissedKeys\":null,\"localSurplusKeys\":[]}"));
    PLAY("", .options = options[0], .expected = "0");
    assert_contains(
        shell_expect(2, "echo {} | syncrules audit primary --rules rules.yaml --monitor -").err,
        "[not-a-monitor-report]");
}

static void copies_are_evidence_about_the_readings(void **state)
{
    (void)state;
    static const char glob[] = "sync-glob-file.txt: /registry/roles/*";
    PLAY("roles/a/r 1;" CM "no 2", "roles/a/r 1;" CM "no 2", .more_rules = glob,
         .expected = "contradiction/other-reading r; contradiction/no-reading no; 3");
    assert_contains(
        shell_expect(3, "syncrules audit primary --standby standby --rules rules.yaml").out,
        "rules out every reading without glob-crosses-slash.");
    PLAY("roles/a/r 1", "roles/a/r 1", .more_rules = glob,
         .options = "--reading glob-crosses-slash", .expected = "0");
}

static void the_offered_lines_mend_their_findings(void **state)
{
    (void)state;
    json_t *report, *finding;
    shell_expect(0, "cp \"$TESTDATA\"/backups/primary.db primary\n"
                    "cp \"$TESTDATA\"/backups/standby.db standby\n");
    assert_str(run_audit(&report, "--standby standby"),
               "orphaned/owner-not-copied worker-1<workers; orphaned/owner-not-copied "
               "worker-2<workers; orphaned/owner-deleted worker-1-root<worker-1; "
               "orphaned/owner-gone dashboards<monitor; not-examined/encrypted registry; "
               "encrypted/kvs-rule registry; missed/orphaned worker-2<workers; "
               "surplus/deletes-not-copied intern; surplus/newer dashboards; 1");
    size_t i;
    json_array_foreach (json_object_get(report, "findings"), i, finding) {
        const char *data_key, *rule;
        if (json_unpack(finding, "{s{ss ss}}", "fix", "dataKey", &data_key, "rule", &rule) == 0)
            shell_expect(0,
                         MANIFEST_FUNCTIONS "mkdir -p fixes; cm a/fix-%zu %s %s > fixes/%zu.json",
                         i, data_key, rule, i);
    }
    struct str mended = run_audit(&report, "--standby standby --rules standby --rules fixes");
    assert_lacks(mended, "<workers");
    assert_lacks(mended, "<worker-1");
}

static void real_backups_and_their_dumps_agree(void **state)
{
    (void)state;
    json_t *report;
    shell_expect(0, "cp \"$TESTDATA\"/backups/primary.db primary");
    struct str saved = run_audit(&report, "--standby \"$TESTDATA\"/backups/standby.db");
    shell_expect(0, "cp \"$TESTDATA\"/backups/primary.json primary");
    assert_str(run_audit(&report, "--standby - < \"$TESTDATA\"/backups/standby.json"), saved.ptr);
    assert_contains(shell_expect(1, REAL "cat primary.db | syncrules audit -").out,
                    "Rules: 2 layers, from the primary's backup.");
    shell_expect(0, REAL "syncrules diff standby.db rules.yaml --keys primary.db\n"
                         "[ \"$(syncrules eval primary.db --rules standby.db)\" = "
                         "\"$(syncrules eval primary.json --rules rules.yaml)\" ]");
}

static void the_page_shows_real_output(void **state)
{
    (void)state;
    struct str page = test_read(SOURCE_DIR "/docs/audit.md"), command, line;
    page = str_from(page, str_find(page, STR("\n$ ")) + strlen("\n$ "));
    str_next(&command, &page, '\n');
    struct str out = shell_expect(1, REAL "%.*s", STR_ARG(command)).out;
    while (str_next(&line, &page, '\n') && !str_is(line, "```"))
        if (!str_is(line, "..."))
            assert_contains(out, str_printf(test_arena, "%.*s\n", STR_ARG(line)).ptr);
}

static void every_format_keeps_text_as_text(void **state)
{
    (void)state;
    PLAY(CM "no 1;" CM "<i>`|\\u001b 2 <ConfigMap:no:1",
         .expected = "orphaned/owner-not-copied <i>`|\033<no; 1");
    static const char *const rows[][2] = {{"text", "a/<i>`|\\x1b"},
                                          {"markdown", "``/registry/configmaps/a/<i>`|\\x1b``"},
                                          {"html", "a/&#60;i&#62;"},
                                          {"html --lang zh", "备集群会丢失什么"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        assert_contains(
            shell_expect(1, "syncrules audit primary --rules rules.yaml --format %s", rows[i][0])
                .out,
            rows[i][1]);
        assert_lacks(
            shell_expect(1, REAL "syncrules audit primary.db --standby standby.db --format %s",
                         rows[i][0])
                .out,
            "NEVER-PRINTED");
    }
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++) {
        const struct circumstances common = {cause};
        require(
            phrase_is_known(group_words(test_arena, &(struct finding_group){&common}, 1).cause));
        require(phrase_is_known(action_phrase(test_arena, &common)));
    }
}

static void bad_input_gives_no_result(void **state)
{
    (void)state;
    shell_expect(0, "cp \"$TESTDATA\"/backups/primary.db good; head -c 30000 good > cut\n"
                    "gzip < good > gz; : > empty");
    write_cluster("hidden", "configmaps/cpaas-system/etcd-sync-ignore-text enc:k1");
    static const char *const rows[][2] = {
        {"audit cut", "[damaged-backup]"},
        {"audit good --standby cut", "[damaged-backup]"},
        {"eval cut --rules good", "[damaged-backup]"},
        {"audit gz", "gunzip"},
        {"audit empty --rules good", "no cluster's keys"},
        {"audit good --standby empty", "is empty"},
        {"audit hidden", "[unread-configmaps]"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct outcome outcome = shell_expect(2, "syncrules %s", rows[i][0]);
        assert_contains(outcome.err, rows[i][1]);
        assert_str(outcome.out, "");
    }
}

static void explain_takes_an_objects_name(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {"--object svc/a/b --rules rules.yaml", "/registry/services/specs/a/b\n"},
        {"--object Node/n --rules rules.yaml", "/registry/minions/n\n"},
        {"--object deployments.apps/a/b --rules rules.yaml", "/registry/deployments/a/b\n"},
        {"--object things.x.io/t --rules rules.yaml", "/registry/x.io/things/t\n"},
        {"--object machine/east/worker-1 --from primary.db",
         "Owners:\n  MachineSet workers: ignore, since no layer concludes\n"
         "    /registry/fleet.example.io/machinesets/east/workers\nIt is orphaned"},
        {"--object secret/east/registry --from primary.db", "PUT: sync"},
        {"--object secret/east/registry --from primary.db", "the value is encrypted"},
        {"--object cm/east/monitor --from primary.db --format json", "\"owners\":[]"},
        {"--object cm/east/other --from primary.db 2>&1", "[no-such-key]"},
        {"/registry/nodes/n --rules rules.yaml --strict 2>&1", "write '/registry/minions/n'"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_contains(shell_expect(0, REAL "syncrules explain %s", rows[i][0]).out, rows[i][1]);
    static const char *const mistakes[][2] = {{"--object secret/b", "needs its namespace"},
                                              {"--object node/a/b", "has no namespace"},
                                              {"--object machine/a/b", "PLURAL.GROUP"},
                                              {"--object secret", "TYPE/NAMESPACE/NAME"},
                                              {"/a --object node/n", "either a KEY or --object"}};
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        assert_contains(
            shell_expect(2, REAL "syncrules explain %s --rules rules.yaml", mistakes[i][0]).err,
            mistakes[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_collector_is_followed),
        TEST(the_standbys_own_objects_count),
        TEST(an_owner_without_a_crd_dooms_nothing),
        TEST(what_a_copy_needs_must_be_there),
        TEST(ciphertext_is_never_called_sound),
        TEST(rules_in_doubt_are_never_called_clean),
        TEST(missed_and_surplus_keys_get_a_cause),
        TEST(copies_are_evidence_about_the_readings),
        TEST(the_offered_lines_mend_their_findings),
        TEST(real_backups_and_their_dumps_agree),
        TEST(the_page_shows_real_output),
        TEST(every_format_keeps_text_as_text),
        TEST(bad_input_gives_no_result),
        TEST(explain_takes_an_objects_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
