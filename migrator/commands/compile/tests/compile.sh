#!/usr/bin/env bash
# syncrules compile: versions that are kept, status patches, and the files that it writes.
source "$(dirname "$0")/../../../tests/manifests.bash"

# These dumps are too small to have a baseline.
compile() { expect "$1" compile --accept no-baseline "${@:2}"; }

# next_version ACTION [MESSAGE]: with standard input as the next version of ns/a, /a gets that.
next_version() {
    compile 0 fixed.json - -o out --previous out/snapshot.json
    [ $# = 1 ] || warns "$2"
    warns_not error:
    action_is "$1" /a --snapshot out/snapshot.bin
    warns_not error:
}

test_the_life_cycle_runs_over_many_compiles() {
    cm ns/fixed sync-prefix-file.txt /a 5 >fixed.json
    compile 0 fixed.json -o out
    cm ns/a typo /a 9 | next_version sync 'none of its rules apply'
    cm ns/a ignore-prefix-file.txt /a 9 | next_version ignore
    cm ns/a sync-regexp-file.txt '(' 1 | next_version ignore 'last accepted version stays in force'
    cm ns/a sync-prefix-file.txt /a -1 | next_version ignore "invalid weight '-1'"
    cm ns/a ignore-prefix-file.txt /a 1 | next_version sync
    cm ns/a ignore-prefix-file.txt /a 9 | next_version ignore
    cm ns/a typo /a 9 | sed s/true/no/ | next_version sync 'ns/a is unloaded'
    cm ns/a typo /a 9 | next_version sync 'none of its rules apply'
    cm ns/a ignore-prefix-file.txt /a 9 | next_version ignore
    echo '{"apiVersion": "v1", "items": [], "kind": "List"}' | next_version sync 'ns/a is unloaded'
}

test_a_kept_version_is_never_read_with_another_separator() {
    cm ns/a sync-kvs-file.txt '/a=b c' | compile 0 - -o out --kvs-separator =
    cm ns/a typo x >typo.json
    compile 2 - -o out --previous out/snapshot.json <typo.json
    warns 'another kvs separator'
}

test_a_rejection_writes_patches_but_no_snapshot() {
    {
        cm ns/a sync-prefix-file.txt /a 010
        cm ns/b sync-prefix-file.txt /b x
        cm ns/c typo x | sed s/true/no/
    } >in.json
    SOURCE_DATE_EPOCH=1767225600 expect 1 compile in.json -o out --status-dir "it's"
    [ ! -e out ]
    equal "$(ls "it's")" $'ns.a.json\nns.b.json'
    local patch='kubectl -n ns patch configmap a --type merge --field-manager syncrules'
    prints "$patch --patch-file 'it'\\''s/ns.a.json'"$'\n'

    holds "it's/ns.a.json" 'keys == ["metadata"]'
    holds "it's/ns.a.json" '.metadata | .uid == "u-1" and .resourceVersion == "7"'
    holds "it's/ns.a.json" '.metadata.annotations | length == 5
        and .["etcd-sync.cpaas.io/status"] == "accepted"
        and .["etcd-sync.cpaas.io/observed-weight"] == "10"
        and .["etcd-sync.cpaas.io/processed-at"] == "2026-01-01T00:00:00Z"'
    holds "it's/ns.b.json" '.metadata.annotations["etcd-sync.cpaas.io/status"] == "rejected"'
    jq -r '.metadata.annotations["etcd-sync.cpaas.io/message"]' "it's/ns.b.json" >message
    has message "invalid weight 'x'"

    compile 0 in.json -o out --skip-rejected
    prints '1 rule in 1 layer'
    SOURCE_DATE_EPOCH=x compile 2 in.json -o o --status-dir s
    warns SOURCE_DATE_EPOCH
}

test_a_patch_is_written_for_any_name_and_warns_without_a_guard() {
    cm "ns/$(printf %0253d 1)" sync-prefix-file.txt /a | sed 's/"7"/"0"/' |
        compile 0 - -o out --status-dir s
    warns '[unguarded-patch]'
    cat printed s/* >all
    lacks all resourceVersion
    prints '# Compiled 1 rule'
}

test_the_bytes_depend_on_the_rules_alone() {
    local dumps=$TESTDATA/cases/tool-output
    expect 0 compile "$dumps/cm-list.yaml" "$dumps/cm-baseline-live.yaml" -o a
    expect 0 compile "$dumps/cm-baseline-live.yaml" - -o b <"$dumps/cm-list.json"
    diff -r a b
}

test_a_failed_write_leaves_both_old_files() {
    cm ns/a sync-prefix-file.txt /a | compile 0 - -o out
    cp -r out old
    # Each of these characters takes six bytes in JSON, so only the second file is too large.
    cm ns/a sync-prefix-file.txt "$(printf %020000d 0 | tr 0 '\177')" >big.json
    runs 2 prlimit --fsize=100000 syncrules compile --accept no-baseline big.json -o out
    warns 'out/snapshot.json: error: cannot write'
    diff -r old out
}

fails_only_if_strict() {
    expect 0 "$@" --skip-rejected
    expect 1 "$@" --skip-rejected --strict
}

test_strict_makes_any_command_fail_on_a_warning() {
    manifest ns/a sync-prefix-file.txt /a >good
    manifest ns/b typo /b >bad
    write keys /a
    expect 0 compile good -o out --strict
    fails_only_if_strict compile good bad -o out
    fails_only_if_strict diff good good --with bad --accept unknown-layer
    fails_only_if_strict eval keys --rules good --rules bad
    fails_only_if_strict explain /a --rules good --rules bad
}

test_a_folder_search_passes_over_status_patches() {
    cp -r "$TESTDATA/team/rules" .
    within rules 0 compile . -o out --status-dir patches
    ls rules/patches/*.json >/dev/null
    within rules 0 compile . -o again
    cmp rules/out/snapshot.bin rules/again/snapshot.bin
}

run_tests "$@"
