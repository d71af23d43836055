#!/usr/bin/env bash
# syncrules eval: its lines and summary, the dumps that it reads, and pipes and terminals.
source "$(dirname "$0")/../../../tests/manifests.bash"

write_rules() {
    cat >rules.yaml <<'EOF'
apiVersion: v1
kind: ConfigMap
metadata: {name: etcd-sync-ignore-text, namespace: cpaas-system}
data:
  sync-prefix-file.txt: |
    /a
    /s
    /unused
  ignore-kvs-file.txt: /s token
  sync-glob-file.txt: /g*
  pre-sync-prefix-file.txt: /p
EOF
    expect 0 compile rules.yaml -o out
}

test_rules_and_both_snapshots_give_the_same_lines() {
    write_rules
    cat >events <<'EOF'
{"event":"put","key":"/s","value":"SECRET token"}
{"event":"put","key":"/s"}
{"event":"delete","keyBase64":"L2H/"}
{"event":"put","key":"/g/\n"}
EOF
    cat >decisions <<EOF
{"event":"put","key":"/s","action":"ignore",\
"source":"cpaas-system/etcd-sync-ignore-text","dataKey":"ignore-kvs-file.txt","rule":"/s token"}
{"event":"put","key":"/s","action":"unknown","source":null,"dataKey":null,"rule":null}
{"event":"delete","keyBase64":"L2H/","action":"delete",\
"source":"cpaas-system/etcd-sync-ignore-text","dataKey":"sync-prefix-file.txt","rule":"/a"}
{"event":"put","key":"/g/\n","action":"ignore","source":null,"dataKey":null,"rule":null}
EOF
    local front
    for front in --rules={rules.yaml,out/snapshot.json} --snapshot=out/snapshot.{json,bin}; do
        expect 0 eval --format json "$front" <events
        prints_exactly <decisions
        action_is sync /g/x "$front" --reading glob-crosses-slash
    done
    expect 0 eval events --rules rules.yaml
    lacks said SECRET
}

test_the_summary_counts_by_layer_and_action() {
    write_rules
    write keys /a /ab /s /x /g
    expect 0 eval keys --snapshot out/snapshot.bin --summary --format json
    prints_exactly <<EOF
{"events":5,"sync":3,"delete":0,"ignore":1,"unknown":1,"layers":[\
{"source":"cpaas-system/etcd-sync-ignore-text","sync":3,"delete":0,"ignore":0,"unknown":0},\
{"source":null,"sync":0,"delete":0,"ignore":1,"unknown":1}]}
EOF
    expect 0 eval keys --rules rules.yaml --summary --coverage
    prints 'Coverage: 2 of 5 rules decided a key'
    prints 'rules.yaml:8 '
    lacks printed /ab
}

# recorded FILE STATUS TEXT [OPTION...]
recorded() {
    local dumps=$TESTDATA/cases/tool-output
    expect "$2" eval "$dumps/$1" "${@:4}" --rules "$dumps/cm-baseline-live.yaml"
    says "$3"
}

test_every_recorded_dump_is_read_or_named() {
    recorded get.json 0 '5 events'
    recorded get-crs.json 0 '6 events'
    recorded get-empty.json 2 '[no-events]'
    recorded get-empty.json 0 '0 events' --accept no-events
    recorded get-keys-only.json 0 '5 events'
    recorded get-keys-only.txt 0 '5 events'
    recorded get-keys-only-odd-names.txt 0 $'/registry/clusterroles/运维:只读\t'
    recorded watch.jsonl 0 '7 events'
    recorded watch-prev-kv.jsonl 0 '7 events'
    recorded watch-batched.jsonl 0 '8 events'
    recorded get-truncated.json 2 '"more":true'
    recorded get-fields.txt 2 '-w fields'
    recorded cm-list.yaml 2 manifest
    recorded cm-list.json 2 neither
}

first_line_of_an_endless_eval() {
    { yes /a 2>/dev/null || true; } | timeout 60 syncrules eval --rules rules.yaml | head -n 1
}

test_a_closed_pipe_stops_an_endless_input() {
    write_rules
    runs 2 first_line_of_an_endless_eval
    warns 'Broken pipe'
}

test_a_live_stream_is_answered_at_once() {
    write_rules
    mkfifo answers
    # shellcheck disable=SC2094 # the input stays open until the answer has come back
    {
        echo '{"event":"delete","key":"/a"}'
        read -r line <answers
        echo "$line" >answer
    } | timeout 60 syncrules eval --format json --rules rules.yaml >answers
    has answer '"action":"delete"'
}

test_the_progress_bar_needs_a_terminal() {
    write_rules
    write keys /a
    export TERM=xterm
    runs 0 script -qec 'syncrules eval keys --rules rules.yaml --summary' /dev/null
    prints 0%
    expect 0 eval keys --rules rules.yaml --summary
    warns_of_nothing
}

test_it_takes_either_rules_or_a_sound_snapshot() {
    write_rules
    expect 2 eval
    warns 'either --rules or --snapshot'
    expect 2 eval --rules rules.yaml --snapshot out/snapshot.bin
    head -c 999 out/snapshot.bin >short
    expect 2 eval --snapshot short
    expect 2 eval --snapshot out/snapshot.bin --kvs-separator =
    cm ns/a typo x >bad.json
    expect 1 eval --rules bad.json
}

run_tests "$@"
