#!/usr/bin/env bash
# syncrules check: statuses, the lints of a whole ConfigMap, and the formats for CI.
source "$(dirname "$0")/../../../tests/manifests.bash"

# The starts of a manifest, each longer than the last. Their arguments are the lines that follow.
unlabelled() { printf '%s\n' 'apiVersion: v1' 'kind: ConfigMap' 'metadata:' '  name: rules' "$@"; }
labelled() {
    unlabelled '  namespace: team' '  labels:' '    etcd-sync.cpaas.io/enabled: "true"' "$@"
}
# The first rule is on line 10.
prefixes() { labelled data: '  sync-prefix-file.txt: |' "$@"; }

check() { expect "$1" check rules.yaml "${@:2}"; }

test_only_errors_fail_unless_strict() {
    prefixes '    /registry/a.io/' >rules.yaml
    check 0 --strict
    warns_of_nothing
    prefixes '    /registry/project.a.io' >rules.yaml
    check 0 --strict
    prints 'shows the notes: open-prefix'
    check 0 --verbose
    warns note:
    prefixes '    /registry/nodes/' >rules.yaml
    check 0
    warns 'rules.yaml:10:5: warning:'
    check 1 --strict
    prints '1 warning,'
}

test_a_rejected_source_is_reported_whole() {
    prefixes '    /registry/nodes/' '  sync-prefix.txt: /a' '  sync-regexp-file.txt: a(' >rules.yaml
    check 1
    prints rejected
    warns '[no-such-path]'
    warns "did you mean 'sync-prefix-file.txt'"
    warns '[invalid-regexp]'
}

test_codes_can_be_switched_off() {
    prefixes '    /registry/nodes/ # old' >rules.yaml
    check 1 --strict --disable trailing-remark
    warns '[no-such-path]'
    check 0 --strict --disable trailing-remark,no-such-path
    warns_of_nothing
    check 2 --disable no-such-pth
    warns "did you mean 'no-such-path'"
    expect 0 check --list-codes
    prints no-such-path
    expect 2 check
}

# slip STATUS CODE COMMAND...: check names the slip in the manifest that the command prints.
slip() {
    "${@:3}" >rules.yaml
    check "$1"
    warns "[$2]"
}

test_slips_in_the_metadata_are_named() {
    slip 2 misspelt-label unlabelled "  labels: {etcd-sync.cpaas.io/enable: 'true'}"
    slip 2 misspelt-label unlabelled "  labels: {etcd-sync.cpaas.io/enabled: 'True'}"
    slip 2 misspelt-label unlabelled "  annotations: {etcd-sync.cpaas.io/enabled: 'true'}"
    slip 0 misspelt-weight labelled "  annotations: {etcd-sync.cpaas.io/wieght: '10'}"
    slip 0 misspelt-weight labelled "    etcd-sync.cpaas.io/weight: '10'"
    slip 0 missing-namespace unlabelled '  labels:' '    etcd-sync.cpaas.io/enabled: "true"'
    slip 0 binary-data labelled 'binaryData: {sync-prefix-file.txt: L2E=}'
    {
        labelled "  annotations: {etcd-sync.cpaas.io/observed-weight: '0'}" ---
        unlabelled "  labels: {etcd-sync.cpaas.io/enabled: 'false'}" \
            'data: {sync-prefix-file.txt: /registry/nodes/}'
    } >rules.yaml
    check 0 --strict
}

# of_size BYTES: rules.yaml with that much data, in lines of 64 bytes.
of_size() {
    prefixes >rules.yaml
    seq -f '    /registry/a.io/%047.0f/' 0 $(($1 / 64 - 1)) >>rules.yaml
}

test_sizes_are_held_to_both_limits() {
    of_size 257000
    check 0
    warns_of_nothing
    # Under 256 KiB itself, but each line break is escaped in the copy.
    of_size 259000
    check 0
    warns '[apply-limit]'
    of_size 1048576
    check 0
    warns_not '[data-limit]'
    of_size $((1048576 + 64))
    check 0
    warns '[data-limit]'
}

test_a_source_that_replicates_itself_is_named() {
    local key=/registry/configmaps/team/rules
    prefixes '    /registry/configmaps/' >rules.yaml
    check 0
    warns "key: $key"$'\n'
    labelled 'data: {sync-regexp-file.txt: /rules$}' >rules.yaml
    check 0
    warns "key: $key"$'\n'
    prefixes '    /registry/configmaps/' "  ignore-equal.txt: $key" >rules.yaml
    check 0
    warns_not "key: $key"
    prefixes '    /registry/configmaps/' \
        '  ignore-kvs-file.txt: /registry/configmaps/ etcd-sync.cpaas.io/enabled' >rules.yaml
    check 0
    warns_not "key: $key"
}

test_json_has_every_member() {
    { prefixes '    /registry/secrets/a' --- && unlabelled; } >rules.yaml
    check 0 --format json
    holds printed '.sources | length == 2'
    holds printed '.sources[0] | map_values(type)
        | .status == "string" and .weight == "null" and .hash == "null"'
    holds printed '.sources[1] | map_values(type) == {namespace: "string", name: "string",
        status: "string", message: "string", weight: "number", hash: "string"}'
    gives '.sources[1] | .status, .weight, .hash[:4]' accepted 0 sr1:
    holds printed '.diagnostics[0] | map_values(type) == {file: "string", line: "number", column: "number",
        severity: "string", code: "string", message: "string", fix: "string", key: "string"}'
    gives '.diagnostics[0] | .file, .line, .column, .code, .key' \
        rules.yaml 10 5 open-namespace /registry/secrets/a-x/a
}

# awkward FORMAT: checks a file whose name and rule mean something in each of the formats.
awkward() {
    labelled data: >'a b,%:.yaml'
    cat >>'a b,%:.yaml' <<'EOF'
  sync-prefix-file.txt: "/<b>&]]>'\"%0A\r::error::\e[2J{0}"
EOF
    expect 1 check './a b,%:.yaml' --strict --format "$1"
    lacks said $'\e'
    lacks printed $'\r'
}

test_awkward_text_stays_text_in_every_format() {
    awkward json
    is_json printed

    awkward junit
    prints 'tests="2" failures="1"'
    lacks printed '<b>'
    lacks printed ']]>'

    awkward github
    prints '::warning file=a b%2C%25%3A.yaml,line=9,col='
    prints %250A
    equal "$(wc -l <printed)" 1
    equal "$(tail -n +2 printed)" ''

    awkward sarif
    holds printed '.runs[0].results[0].message.text | contains("{{0}}")'
    holds printed '.runs[0].results[0].locations[0].physicalLocation
        | .artifactLocation.uri == "a%20b%2C%25%3A.yaml" and .region.startLine == 9'
}

# from_the_top FOLDER SOURCE: checked from that folder, the source is known as team/rules/a.yaml.
from_the_top() {
    within "$1" 0 check "$2" --format github
    prints ' file=team/rules/a.yaml,line='
    within "$1" 0 check "$2" --format sarif
    prints '"team/rules/a.yaml"'
}

test_a_host_gets_paths_from_the_top_of_the_repository() {
    write r/team/rules/a.yaml "$(labelled data: '  sync-prefix-file.txt: /registry/nodes/')"
    commit r
    mkdir r/empty
    from_the_top r/team rules
    from_the_top r/empty ../team/./rules/
    from_the_top r "$PWD/r/team"
    from_the_top . r
    from_the_top r/team git:HEAD:./rules
    within r/empty 2 check . --format sarif
    gives '.runs[0].results[0].locations[0].physicalLocation.artifactLocation.uri' empty
}

test_unreadable_input_still_gives_a_whole_report() {
    expect 2 check missing.yaml --format json
    holds printed '.diagnostics | type == "array" and length == 1'
    expect 2 check missing.yaml --format sarif
    holds printed '.runs[0].invocations[0].executionSuccessful == false'
    expect 2 check missing.yaml --format junit
    prints 'tests="1" failures="1"'
    expect 2 check missing.yaml --format github
    prints '::error '
}

test_the_original_of_a_guard_is_not_dead() {
    cat >base.yaml <<'EOF'
apiVersion: v1
kind: ConfigMap
metadata: {name: etcd-sync-ignore-text, namespace: cpaas-system}
data:
  sync-prefix-file.txt: /registry/a.io/
  ignore-prefix-file.txt: /registry/a.io/keys/
EOF
    product a 'groups: [a.io]' 'platform: {prefixes: [/registry/a.io/keys/]}'
    expect 0 migrate base.yaml --products products.yaml -o out
    expect 0 check out out/baseline
    warns_of_nothing
    sed -i s,syncrules/guards,other, out/products/a/configmap.yaml
    expect 0 check out out/baseline --verbose
    warns '[covered-rule]'
}

run_tests "$@"
