#!/usr/bin/env bash
# syncrules test, on the small team repository in testdata/team.
source "$(dirname "$0")/../../../tests/manifests.bash"

# run_cases STATUS OPTION...
run_cases() { expect "$1" test cases.yaml --rules "$TESTDATA/team" "${@:2}"; }

# one_case STATUS MEMBERS OPTION...
one_case() {
    write cases.yaml tests: "  - {$2}"
    run_cases "$1" "${@:3}"
}

test_the_docs_show_real_output() {
    within "$TESTDATA/team" 0 test tests.yaml --rules baseline.yaml --rules rules --coverage
    prints '3 passed, 0 failed'
    has "$TESTDATA/../docs/ci.md" "$(cat "$TESTDATA/team/tests.yaml")"$'\n'
}

test_every_expected_member_is_compared() {
    local key='key: /registry/tekton.dev/a'
    local origin='source: tekton/rules, dataKey: sync-prefix-file.txt, rule: /registry/tekton.dev/'
    one_case 0 "$key, action: sync, $origin"
    one_case 0 "$key, action: delete, event: DELETE"
    one_case 1 "$key, action: ignore"
    one_case 1 "$key, action: sync, source: tekton/other"
    one_case 1 "$key, action: sync, dataKey: sync-glob-file.txt"
    one_case 1 "$key, action: sync, rule: /registry/"
    one_case 1 "$key, action: sync, source: null"
    one_case 0 'key: /a, action: ignore, source: null, dataKey: null, rule: null'
    one_case 1 'key: /a, action: ignore, source: tekton/rules'
    prints 'FAIL cases.yaml:2: put /a
  expected: ignore from tekton/rules
  got:      ignore, since no layer concludes
'
}

test_a_case_without_a_value_stands_for_every_value() {
    one_case 1 'key: /registry/secrets/a, action: sync'
    prints 'depends on the value'
    one_case 0 "key: /registry/secrets/a, value: '', action: sync"
    local bytes='keyBase64: L3JlZ2lzdHJ5L3NlY3JldHMv/w==, valueBase64: AGhlbG0uc2gvcmVsZWFzZS52MQ=='
    one_case 0 "$bytes, action: ignore, dataKey: ignore-kvs-file.txt"
}

test_no_cases_is_a_failure() {
    local text
    for text in '' $'# later\n' $'tests:\n' $'tests: []\n'; do
        printf %s "$text" >cases.yaml
        run_cases 1
        warns '[no-tests]'
    done
    : >cases.yaml
    run_cases 1 --format junit
    prints 'failures="1"'
    run_cases 1 "$TESTDATA/team/tests.yaml"
}

# mistake MEMBERS MESSAGE
mistake() {
    one_case 2 "$1"
    warns cases.yaml:2:
    warns "$2"
}

test_mistakes_in_a_case_are_named() {
    mistake 'key: /a, action: ignore, soruce: a/b' "did you mean 'source'"
    mistake 'key: /a, action: ignored' "did you mean 'ignore'"
    mistake 'key: /a, action: unknown' 'choose from'
    mistake 'key: /a, action: ignore, dataKey: sync-prefix.txt' sync-prefix-file.txt
    mistake 'key: /a' 'no action'
    mistake 'action: sync' 'no key'
    mistake 'key: /a, action: delete' 'never delete'
    mistake 'key: /a, keyBase64: L2E=, action: ignore' 'both key and keyBase64'
    mistake "keyBase64: '?', action: ignore" 'not base64'
    mistake 'key: /a, value: 010, action: ignore' 'must be a string'
    write cases.yaml 'test: []'
    run_cases 2
    warns "did you mean 'tests'"
    printf 'tests: [' >cases.yaml
    run_cases 2 --format json
    is_json printed
}

test_reports_keep_awkward_names_and_hide_values() {
    local members='name: "<a> & \"b\"\e", key: /a, value: hunter2, action: sync'
    one_case 1 "$members" --format junit
    prints 'name="&#60;a&#62; &#38; &#34;b&#34;\x1b"'
    prints 'tests="1" failures="1"'
    lacks printed hunter2

    one_case 1 "$members" --format json --coverage
    gives '.tests[0] | .name, .actual.action' $'<a> & "b"\e' ignore
    holds printed '.failed == 1 and .coverage.rules == 6'
    lacks printed hunter2
}

test_runs_against_a_snapshot() {
    expect 0 compile "$TESTDATA/team" -o out
    expect 0 test "$TESTDATA/team/tests.yaml" --snapshot out/snapshot.bin
}

run_tests "$@"
