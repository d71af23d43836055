#!/usr/bin/env bash
# migrate keeps only the sources of a large dump, and plans as it would with all of it.
source "$(dirname "$0")/../../../tests/rollout.bash"
STRANGER_LEN=100000
LABEL='"labels": {"etcd-sync.cpaas.io/enabled": "true"}'

# items FILLER FORMAT: a hundred ConfigMaps, of which all but two are strangers that hold the
# filler. printf fills the format with each one's metadata, data key and text.
# shellcheck disable=SC2059
items() {
    local i
    for i in {0..99}; do
        case $i in
        40) printf -- "$2" '{"namespace": "cpaas-system", "name": "etcd-sync-ignore-text"}' \
            sync-prefix-file.txt /registry/tekton.dev/ ;;
        70) printf -- "$2" "{$LABEL, \"namespace\": \"m\", \"name\": \"rules\"}" \
            ignore-prefix-file.txt /registry/tekton.dev/runs/ ;;
        *) printf -- "$2" "{\"namespace\": \"default\", \"name\": \"s$i\"}" text "$1" ;;
        esac
    done
}

# Each of these takes the filler, and prints a dump in one form.
as_yaml() {
    printf '%s\n' 'apiVersion: v1' items:
    items "$1" '- apiVersion: v1
  kind: ConfigMap
  metadata: %s
  data:
    %s: |
      %s
'
    echo 'kind: List'
}

as_json() {
    echo '{"items": ['
    items "$1" \
        '  {"apiVersion": "v1", "kind": "ConfigMap", "metadata": %s, "data": {"%s": "%s"}},\n' |
        sed '$s/,$//'
    echo '], "kind": "List"}'
}

as_one_line() { as_json "$1" | sed 's/^  //' | tr -d '\n'; }

# strangers_are_not_kept FORM: the dump has the same lines, whatever the length of the strangers.
strangers_are_not_kept() {
    local word=étranger word_len=9
    product tekton 'groups: [tekton.dev]'
    "$1" $word >dump
    expect 0 migrate dump --products products.yaml -o out
    has out/plan.json m/rules
    mv out small

    "$1" "$(printf "$word%.0s" $(seq 0 $((STRANGER_LEN / word_len))))" >dump
    [ "$(wc -c <dump)" -gt $((98 * STRANGER_LEN)) ]
    expect 0 migrate dump --products products.yaml -o out
    diff small/plan.json out/plan.json
    diff small/products/tekton/configmap.yaml out/products/tekton/configmap.yaml
    [ "$(wc -c <out/baseline/sync-key-cm.yaml)" -lt $((3 * STRANGER_LEN)) ]
}

test_a_list_in_yaml() { strangers_are_not_kept as_yaml; }
test_a_list_in_json() { strangers_are_not_kept as_json; }
test_a_list_in_json_on_one_line() { strangers_are_not_kept as_one_line; }

run_tests "$@"
