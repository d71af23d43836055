#!/usr/bin/env bash
# syncrules explain, on the small team repository in testdata/team.
source "$(dirname "$0")/../../../tests/manifests.bash"

explain() { within "$TESTDATA/team" 0 explain --rules baseline.yaml --rules rules "$@"; }

# way EVENT WAY ARGUMENT...: WAY is the event's action, then each match as "effect:line", with "|"
# after each layer.
way() {
    explain "${@:3}" --format json
    gives ".$1"' | [.action, (.layers[] | (.matches[] | "\(.effect):\(.line)"), "|")] | join(" ")' \
        "$2"
}

test_each_match_has_its_effect() {
    way put 'unknown decides:8 depends:10 | shadowed:10 |' /registry/secrets/ci/a
    way put 'sync decides:8 | shadowed:10 |' /registry/secrets/ci/a --value ''
    way put 'ignore filtered:8 decides:10 | |' /registry/secrets/a/a --value helm.sh/release.v1
    way put 'ignore filtered:8 decides:10 | |' /registry/secrets/a/a --value-file baseline.yaml
    way delete 'ignore filtered:8 decides:12 | shadowed:10 |' /registry/secrets/ci/a
    way delete 'delete | decides:12 |' /registry/tekton.dev/a
    way delete 'ignore idle:13 | |' /registry/namespaces/a
    way delete 'ignore decides:13 | |' /registry/namespaces/a --reading filter-concludes
}

test_the_docs_show_real_output() {
    explain /registry/secrets/ci/token
    prints rules/tekton.yaml:10
    has "$TESTDATA/../docs/ci.md" "$(cat printed)"$'\n'
}

test_names_the_pre_sync_line() {
    local task=/registry/tekton.dev/tasks/
    explain ${task}a
    prints "Pre-sync: in scope, by $task in tekton/rules (rules/tekton.yaml:14)"
}

test_a_snapshot_gives_the_same_way() {
    expect 0 compile "$TESTDATA/team" -o out
    expect 0 explain /registry/secrets/ci/a --snapshot out/snapshot.bin
    prints 'DELETE: ignore, decided by cpaas-system/etcd-sync-ignore-text'
    prints shadowed
}

test_odd_keys_are_escaped_and_values_never_shown() {
    local key=$'/a\e[2J\xff'
    explain "$key" --value hunter2
    prints '/a\x1b[2J\xff'$'\n'
    lacks printed hunter2
    explain "$key" --value hunter2 --format json
    holds printed 'has("keyBase64")'
    lacks printed hunter2
}

run_tests "$@"
