/* Every form of SOURCE, through the real binary. */
#include "base/buf.h"
#include "support/manifests.h"
#include "support/shell.h"

#include <glob.h>
#include <unistd.h>

/* libgit2 1.5 leaks a few match blocks whenever it looks for a repository's extensions. */
#define WITH_EXTENSIONS "export ASAN_OPTIONS=\"$ASAN_OPTIONS:detect_leaks=0\"\n"

/* A repository whose first commit syncs /a from rules/, and whose second ignores it. */
static void make_repository(void)
{
    shell_expect(
        0, MANIFEST_FUNCTIONS
        "git init -q -b main r; cd r; mkdir rules\n"
        "manifest ns/a sync-prefix-file.txt /a > rules/a.json; git add .; git commit -qm 1\n"
        "git tag -am old old; git branch other\n"
        "manifest ns/a ignore-prefix-file.txt /a > rules/a.json; git commit -qam 2\n"
        "git config uploadpack.allowFilter true; echo broken: [ > rules/a.json");
}

static void check_events(const char *folder, json_t *events)
{
    struct buf lines = {test_arena};
    size_t i;
    json_t *event;
    json_array_foreach (events, i, event) {
        size_t len = json_dumpb(event, NULL, 0, 0);
        json_dumpb(event, buf_extend(&lines, len), len, 0);
        buf_putc(&lines, '\n');
    }
    test_write("events", buf_str(&lines));
    struct str rest = shell_expect(0, "syncrules eval events --format json --rules '%s/input.yaml'",
                                   folder)
                          .out,
               line = {0};
    json_array_foreach (events, i, event) {
        assert_true(str_next(&line, &rest, '\n'));
        if (!json_equal(json_object_get(test_json(line), "action"),
                        json_object_get(event, "action")))
            test_fail("%s: wrong verdict: %.*s", folder, STR_ARG(line));
    }
}

static void release_glob(void *found)
{
    globfree(found);
}

static void every_recorded_case_has_its_outcome(void **state)
{
    (void)state;
    glob_t *cases = ARENA_NEW(test_arena, glob_t);
    assert_int_equal(glob(TESTDATA "/cases/manifests/*", GLOB_ONLYDIR, NULL, cases), 0);
    arena_defer(test_arena, release_glob, cases);
    for (size_t n = 0; n < cases->gl_pathc; n++) {
        const char *folder = cases->gl_pathv[n];
        json_t *expected =
            test_json(test_read(str_printf(test_arena, "%s/expect.json", folder).ptr));
        struct outcome got = shell("syncrules compile -o out - < '%s/input.yaml'", folder);
        assert_string_equal(got.status ? "refused" : "accepted",
                            json_string_value(json_object_get(expected, "outcome")));
        size_t i;
        json_t *mention;
        json_array_foreach (json_object_get(expected, "mentions"), i, mention)
            assert_contains(got.err, json_string_value(mention));
        if (got.status == 0)
            check_events(folder, json_object_get(expected, "events"));
    }
}

static void a_folder_gives_its_manifests_once_each(void **state)
{
    (void)state;
    struct outcome got = shell_expect(
        0, MANIFEST_FUNCTIONS
        "mkdir -p d/sub d/baseline; manifest ns/a sync-prefix-file.txt /a > d/sub/a.YML\n"
        "manifest ns/b sync-prefix-file.txt /b > d/b.json; echo '{{ x' | tee d/baseline/c.yaml > "
        "d/notes.txt\n"
        "echo 'resources: [a.YML]' > d/sub/kustomization.yaml; echo '{\"version\":1}' > "
        "d/plan.json\n"
        "ln -s .. d/sub/loop; ln -s b.json d/c.json; ln -s nowhere 'd/.#b.yaml'\n"
        "syncrules compile d -o d >/dev/null; cp d/snapshot.json first; syncrules compile d/ -o d\n"
        "git init -q d; cd d; git add .; git commit -qm 1; syncrules compile git:HEAD: -o ../git "
        "2>../notes\n"
        "cmp ../first ../git/snapshot.json; syncrules compile snapshot.json -o ../again\n"
        "cmp snapshot.bin ../again/snapshot.bin");
    assert_contains(got.out, "2 rules in 2 layers");
    assert_str(got.err, "");
    assert_str(test_read(test_path("notes")), "");
}

static void input_that_gives_no_rule_set_says_why(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {"absent.yaml", "absent.yaml: error: cannot read"},
        {"empty", "no source in empty"},
        {"\"$TESTDATA\"/cases/tool-output/cm-list-empty.yaml", "holds no ConfigMap"},
        {"unlabelled.json", "no ConfigMap has the label"},
        {"a.json b.json", "b.json:1:1: error: duplicate ConfigMap ns/a: it is also at a.json:1"},
        {"a.json unlabelled.json", "duplicate ConfigMap"},
        {"out/snapshot.bin", "give the snapshot.json"},
        {"out/snapshot.json --kvs-separator =", "another kvs separator"},
        {"a.json --previous a.json", "not a snapshot.json"},
        {"a.json --baseline name", "is not NS/NAME"},
        {"a.json --reading all", "all"},
        {"- -", "stdin can be read once"},
        {"git:main", "is not git:REV:PATH"},
        {"git:main:rules", "not a git repository"},
    };
    shell_expect(0, MANIFEST_FUNCTIONS
                 "mkdir empty; manifest ns/a sync-prefix-file.txt /a | tee a.json > b.json\n"
                 "sed s/true/false/ a.json > unlabelled.json; syncrules compile a.json -o out");
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_contains(shell_expect(2, "syncrules compile -o never %s", rows[i][0]).err,
                        rows[i][1]);
    shell_expect(0, "test ! -e never");
}

static void every_readable_repository_state_works(void **state)
{
    (void)state;
    static const char *const rows[][3] = {
        {"cd r", "HEAD:rules", "ignore"},
        {"cd r", "old:rules/a.json", "sync"},
        {"cd r/rules", "HEAD~1:./a.json", "sync"},
        {"cd r/rules", "main:rules/", "ignore"},
        {"cd r/rules", "main:a.json", "ignore"},
        {"git clone -q --bare r bare; cd bare", "other:rules", "sync"},
        {"git clone -q r clone; cd clone", "other:rules", "sync"},
        {"git clone -q --depth 1 \"file://$PWD/r\" shallow; cd shallow", "HEAD:rules", "ignore"},
        {"git -C r worktree add -q --detach ../linked old; cd linked", "HEAD:rules", "sync"},
        {WITH_EXTENSIONS
         "git clone -q --filter=blob:none --sparse \"file://$PWD/r\" sparse; cd sparse\n"
         "git sparse-checkout set --sparse-index rules",
         "HEAD:rules", "ignore"},
        {"cd clone; mkdir x; ln -s ../rules x/y; git add x; git commit -qm 3", "HEAD:x/y/a.json",
         "ignore"},
        {"cd clone", "HEAD:x", "ignore"},
        {WITH_EXTENSIONS
         "cd r; git config core.repositoryformatversion 1; git config extensions.objectformat sha1",
         "HEAD:rules", "ignore"},
        /* What 'git worktree add --relative-paths' writes, since git 2.48. */
        {WITH_EXTENSIONS "echo gitdir: ../r/.git/worktrees/linked > linked/.git\n"
                         "echo ../../../../linked/.git > r/.git/worktrees/linked/gitdir\n"
                         "printf '[extensions]\\nrelativeWorktrees = true\\nrefStorage = files\\n' "
                         ">> r/.git/config\n"
                         "cd linked/rules",
         "HEAD:./a.json", "sync"},
        {WITH_EXTENSIONS "echo '[broken' > .gitconfig; cd r", "HEAD:rules", "ignore"},
    };
    make_repository();
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct outcome got = shell_expect(0, MANIFEST_FUNCTIONS "%s\naction /a --rules git:%s",
                                          rows[i][0], rows[i][1]);
        assert_str(got.out, str_printf(test_arena, "%s\n", rows[i][2]).ptr);
    }
}

static void every_other_repository_state_is_named(void **state)
{
    (void)state;
    static const char *const rows[][3] = {
        {"cd r", "nope:rules", "no revision 'nope'"},
        {"cd r", "main:nope", "no file or folder 'nope'"},
        {"cd r", "main:../x", "leads out of the repository"},
        {"git init -q empty; cd empty", "HEAD:rules", "the repository is empty"},
        {WITH_EXTENSIONS
         "git init -q --object-format=sha256 sha; cd sha; git commit -qm 1 --allow-empty",
         "HEAD:rules", "SHA-256"},
        {"git clone -q r table; cd table; git worktree add -q ../leaf; git config "
         "core.repositoryformatversion 1\n"
         "git config extensions.refStorage reftable",
         "HEAD:rules", "as reftable"},
        {"cd leaf", "HEAD:rules", "as reftable"},
        {"git clone -q --depth 1 \"file://$PWD/r\" shallow; cd shallow", "HEAD~1:rules", "shallow"},
        {WITH_EXTENSIONS "git clone -q --filter=blob:none \"file://$PWD/r\" blobless; cd blobless",
         "old:rules", "old:rules/a.json: error: its content was not fetched"},
        {"cd r; git update-index --add --cacheinfo 160000,$(git rev-parse old^{}),sub; git commit "
         "-qm 3",
         "HEAD:sub/rules", "'sub' is a submodule"},
        {"cd r; ln -s /etc/a.yaml out; ln -s loop loop; git add out loop; git commit -qm 4",
         "HEAD:out", "a symbolic link leads out"},
        {"cd r", "HEAD:loop", "in a circle"},
        {"cd r; echo version https://git-lfs.github.com/spec/v1 > l.yaml; git add l.yaml; git "
         "commit -qm 5",
         "HEAD:l.yaml", "LFS pointer"},
        {"cd r; git commit -qam 6", "HEAD:rules", "HEAD:rules/a.json:2:1: error: invalid YAML"},
    };
    make_repository();
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_contains(
            shell_expect(2, "%s\nsyncrules compile -o out git:%s", rows[i][0], rows[i][1]).err,
            rows[i][2]);
}

static void another_users_repository_needs_the_users_word(void **state)
{
    (void)state;
    if (geteuid() != 0)
        skip(); /* only root can give a folder away */
    make_repository();
    struct outcome got =
        shell_expect(2, "chown -R 12345 r; cd r/rules; syncrules compile git:HEAD:rules -o out");
    assert_contains(got.err, "owned by another user");
    assert_contains(got.err, str_printf(test_arena, "safe.directory %s\n", test_path("r")).ptr);
    static const struct {
        const char *setup;
        int status;
    } rows[] = {
        {"unset GIT_CONFIG_GLOBAL; git config --global safe.directory \"$PWD/r\"", 0},
        {": that file does not count while GIT_CONFIG_GLOBAL is set", 2},
        {"unset GIT_CONFIG_GLOBAL; git config --global safe.directory '~/r'", 0},
        {"export GIT_CONFIG_GLOBAL=$PWD/g; git config --global safe.directory '*'", 0},
        {"export GIT_CONFIG_GLOBAL=$PWD/i; git config --global include.path g", 0},
        {"export GIT_CONFIG_SYSTEM=$PWD/g", 2},
        {"export GIT_CONFIG_SYSTEM=$PWD/g GIT_CONFIG_NOSYSTEM=0", 0},
        {"export GIT_CONFIG_GLOBAL=$PWD/g; numbered ''", 2},
        {"numbered '*'", 0},
        {"numbered \"$PWD/r\"", 0},
        {"numbered \"$PWD/*\"", 0},
        {"numbered \"$PWD\"", 2},
        {"numbered \"$PWD/r/rules\"", 2},
        {"export GIT_CONFIG_PARAMETERS=\"'a.b'='c d' 'safe.directory'='*'\"", 0},
        {"export SUDO_UID=12345", 0},
        {"git config --file r/.git/config safe.directory '*'", 2},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        shell_expect(rows[i].status,
                     "numbered() { export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=Safe.Directory "
                     "GIT_CONFIG_VALUE_0=\"$1\"; }\n"
                     "%s\ncd r/rules; syncrules compile git:HEAD:rules -o out",
                     rows[i].setup);
}

static void a_chart_is_the_baseline_in_any_namespace(void **state)
{
    (void)state;
    struct outcome got = shell_expect(
        0,
        "cp -r \"$TESTDATA\"/example/chart .; git init -q; git add chart; git commit -qm 1\n"
        "syncrules compile chart:HEAD:chart -o out --namespace elsewhere; cat out/snapshot.json");
    assert_contains(got.out, "in 1 layer");
    assert_contains(got.out, "\"namespace\": \"elsewhere\"");
    assert_contains(got.out, "\"baseline\": true");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_recorded_case_has_its_outcome),
        TEST(a_folder_gives_its_manifests_once_each),
        TEST(input_that_gives_no_rule_set_says_why),
        TEST(every_readable_repository_state_works),
        TEST(every_other_repository_state_is_named),
        TEST(another_users_repository_needs_the_users_word),
        TEST(a_chart_is_the_baseline_in_any_namespace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
