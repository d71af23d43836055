#!/usr/bin/env bash
# A later round builds on an earlier one: it loses nothing, and counts alike on every page.
source "$(dirname "$0")/../../../tests/lib.bash"
needs jq

# after_damage MESSAGE COMMAND...: a round without the moved line is refused, whatever became of OUT.
after_damage() {
    rm -rf out
    baseline sync-prefix: /registry/secrets/ /registry/tekton.dev/ >baseline.yaml
    expect 0 migrate baseline.yaml -o out
    says '1 of 1 product line moves'
    "${@:2}"
    baseline sync-prefix: /registry/secrets/ /registry/triggers.tekton.dev/ >baseline.yaml
    expect 2 migrate baseline.yaml -o out
    says "$1"
    has out/products ' /registry/tekton.dev/'
}

test_moved_rules_are_never_erased() {
    local lost="such as '/registry/tekton.dev/'"
    after_damage "$lost" true
    after_damage "$lost" rm out/plan.json
    after_damage "$lost" write out/plan.json '{}'
    after_damage 'restore staging.db' rm out/staging.db
    after_damage '[damaged-staging]' write out/staging.db broken
}

test_the_summary_and_the_pull_request_count_the_same_guards() {
    cp -R "$TESTDATA"/example/. .
    expect 0 migrate chart -o first
    cp first/baseline/sync-key-cm.yaml "$TEMPLATE"
    expect 0 migrate chart --with first/products --accept kvs-guess -o out
    has out/products/tekton/PR.md 'already there |'
    equal "$(awk '$1 == "tekton" { print $4 }' printed)" \
        "$(awk -F '|' '/^\| `/ { sum += $6 } END { print sum }' out/products/tekton/PR.md)"
}

run_tests "$@"
