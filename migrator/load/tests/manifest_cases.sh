#!/usr/bin/env bash
# Manifests as people write them: each folder of testdata/cases/manifests, through the binary.
source "$(dirname "$0")/../../tests/manifests.bash"
CASES=$TESTDATA/cases/manifests

# is_accepted FOLDER: check accepts every source, and eval decides each event as expect.json says.
is_accepted() {
    local event action
    expect 0 check "$1/input.yaml" --format json
    holds printed '.sources | length > 0 and all(.status == "accepted")'
    jq -r '.events[] | "\(.action) \({event, key} | tojson)"' "$1/expect.json" >events
    [ -s events ] || fail "$1 has no events"
    while read -r action event; do
        write event.jsonl "$event"
        expect 0 eval event.jsonl --rules "$1/input.yaml" --format json
        is_json printed
        [ "$(jq -r .action printed)" = "$action" ] || fail "$1: not $action"
    done <events
}

# is_refused FOLDER ARGUMENT...: the command refuses input.yaml, in the words of expect.json.
is_refused() {
    local status=0 mention
    # From inside, so that the folder's name cannot supply the words.
    in_folder "$1" syncrules "${@:2}" input.yaml >/dev/null 2>said || status=$?
    [[ $status == [12] ]] || fail "status $status from ${*:2} in $1"
    says input.yaml:
    jq -r '.mentions // [] | .[]' "$1/expect.json" >mentions
    while IFS= read -r mention; do
        says "$mention"
    done <mentions
}

test_every_case_has_its_expected_outcome() {
    local folder outcome
    for folder in "$CASES"/*/; do
        is_json "$folder/expect.json"
        outcome=$(jq -er .outcome "$folder/expect.json")
        if [ "$outcome" = accepted ]; then
            is_accepted "${folder%/}"
        else
            is_refused "$folder" check
            is_refused "$folder" eval /dev/null --rules
        fi
    done
}

test_legal_slips_fail_a_strict_check() {
    expect 1 check --strict "$CASES/folded-scalar-joins-rules/input.yaml"
    warns '[joined-lines]'
    expect 1 check --strict "$CASES/inline-hash-is-text/input.yaml"
    warns '[trailing-remark]'
    expect 1 check --strict "$CASES/toyaml-stray-pipe/input.yaml"
    warns 'matches every key'
}

run_tests "$@"
