#!/usr/bin/env bash
# syncrules inspect, on sound and damaged snapshots.
source "$(dirname "$0")/../../../tests/manifests.bash"
SAMPLE=$TESTDATA/formats/v1/snapshot.bin

test_prints_sections_layers_and_rules() {
    expect 0 inspect "$SAMPLE"
    prints $'is a valid snapshot of 14 rules in 2 layers\n'
    prints $'\nautomata '
    prints $'8  cpaas-system/etcd-sync-ignore-text (baseline)\n'
    prints $'\nteam/rules\n  sync-equal-file.txt\n    /secrets/a\n'
    prints $'  sync-kvs-file.txt\n    /maps/ wanted\n    /maps/a also\n'
    prints $'Pre-sync order\n  /namespaces/\n'
}

test_summarises_a_pipe() {
    expect 0 inspect --summary - < <(cat "$SAMPLE")
    prints $'team/rules\n'
    lacks printed /secrets/
}

test_shows_the_options_and_escapes_the_rules() {
    cat >rules.yaml <<'EOF'
apiVersion: v1
kind: ConfigMap
metadata: {namespace: cpaas-system, name: etcd-sync-ignore-text}
data: {sync-prefix-file.txt: "/a\e[2J%s"}
EOF
    expect 0 compile rules.yaml -o out --reading equal-is-final --kvs-separator =
    expect 0 inspect out/snapshot.bin
    prints $'equal-is-final\n'
    prints "'='"$'\n'
    prints $'[2J%s\n'
    lacks printed $'\e'
}

refused() {
    expect 2 inspect sample
    warns "$1"
    prints_nothing
}

test_names_what_is_wrong_with_a_file() {
    refused 'No such file'
    head -c 2000 "$SAMPLE" >sample
    refused '[damaged-snapshot]'
    : >sample
    refused '[damaged-snapshot]'
    echo '{}' >sample
    refused '[not-a-snapshot]'
    { head -c 8 "$SAMPLE" && printf '\2\0\0\0'; } >sample
    refused 'format version 2'
}

test_shows_a_snapshot_json_as_its_twin() {
    expect 0 compile "$TESTDATA/team" -o twins
    expect 0 inspect twins/snapshot.bin
    mv printed of-bin
    expect 0 inspect twins/snapshot.json
    sed 1s/json/bin/ printed | cmp - of-bin
}

run_tests "$@"
