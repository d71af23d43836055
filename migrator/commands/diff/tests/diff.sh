#!/usr/bin/env bash
# syncrules diff, as a team runs it.
source "$(dirname "$0")/../../../tests/manifests.bash"

# rules FILE NAMESPACE/NAME LINE...: a layer with those lines as its data, from line 9 on.
rules() {
    mkdir -p "$(dirname "$1")"
    cat >"$1" <<EOF
apiVersion: v1
kind: ConfigMap
metadata:
  name: ${2#*/}
  namespace: ${2%/*}
  labels: {etcd-sync.cpaas.io/enabled: "true"}
  annotations: {etcd-sync.cpaas.io/weight: "0"}
data:
EOF
    printf '  %s\n' "${@:3}" >>"$1"
}

write_baseline() {
    rules baseline.yaml cpaas-system/etcd-sync-ignore-text \
        'sync-prefix-file.txt: /registry/secrets/' 'ignore-kvs-file.txt: /registry/secrets/ token'
}

test_checks_a_pull_request() {
    local diff=(diff git:main:rules rules --with baseline.yaml)
    write_baseline
    rules rules/a.yaml argocd/rules 'sync-prefix-file.txt: /registry/argoproj.io/'
    commit
    expect 0 "${diff[@]}" --reading all
    prints 'Same: proved'

    rules rules/a.yaml argocd/rules 'sync-prefix-file.txt: |' '  /registry/argoproj.io/' \
        '  /registry/secrets/argocd/'
    expect 1 "${diff[@]}"
    prints $'more  PUT /registry/secrets/argocd/x\n  value    token\n'
    prints rules/a.yaml:11
    prints baseline.yaml:10

    expect 1 "${diff[@]}" --format json
    gives '.result, .direction, (.changes | length)' different more 1
    gives '.changes[0] | .before.dataKey, .after.source' ignore-kvs-file.txt argocd/rules
}

test_counts_real_keys() {
    write_baseline
    rules old.yaml a/rules 'ignore-prefix-file.txt: /registry/secrets/a/'
    rules new.yaml a/rules 'sync-prefix-file.txt: /registry/secrets/b/'
    write keys.txt /registry/secrets/{a/1,a/2,b/1} /other
    expect 1 diff old.yaml new.yaml --with baseline.yaml --keys keys.txt
    prints $'keys     2\n'
    prints $'keys     0, and 1 more depending on their values\n'
    expect 2 diff old.yaml new.yaml --keys missing.txt
}

test_reports_pre_sync_order_and_odd_bytes() {
    rules old.yaml a/b 'pre-sync-prefix-file.txt: "/a\n/b"' 'sync-regexp-file.txt: ^/\x{FFFD}$'
    rules new.yaml a/b 'pre-sync-prefix-file.txt: "/b\n/a"' 'sync-glob-file.txt: "/\uFFFD"'
    expect 1 diff old.yaml new.yaml --format json
    prints '"preSync":{"before":["/a","/b"],"after":["/b","/a"]}'
    gives '.changes[0].keyBase64' L/8=
    warns '[silent-layers]'
}

# shellcheck disable=SC2016 # the backticks are Markdown's
test_awkward_rules_stay_text() {
    rules old.yaml a/b 'sync-equal-file.txt: /plain'
    rules new.yaml a/b 'sync-equal-file.txt: "/a|`b`<i>\e[2J"'
    expect 1 diff old.yaml new.yaml --format markdown
    prints '| more | PUT ``/a\|`b`<i>\x1b[2J`` |'
    expect 1 diff old.yaml new.yaml
    lacks printed $'\e'
}

test_never_says_same_without_a_proof() {
    rules old.yaml a/b 'sync-regexp-file.txt: ^/x/.*-.{40}$'
    rules new.yaml a/b 'sync-regexp-file.txt: ^/x/.*-.{20}.{20}$'
    rules bad.yaml a/b 'sync-regexp-file.txt: ('
    expect 3 diff old.yaml new.yaml --budget 100000 --format json
    gives .result unknown
    warns --budget

    expect 1 diff bad.yaml bad.yaml
    prints_nothing
    expect 2 diff old.yaml missing.yaml
    prints_nothing
    mkdir a b
    expect 2 diff a b
    prints_nothing
}

test_both_sides_share_one_kvs_separator() {
    rules rules/a.yaml a/b 'sync-kvs-file.txt: /a/=>two words'
    expect 0 compile rules -o out --kvs-separator '=>'
    expect 2 diff rules out/snapshot.json
    warns '[separator-mismatch]'
    expect 0 diff rules out/snapshot.json --kvs-separator '=>'
}

run_tests "$@"
