#!/usr/bin/env bash
# Unusual input that real tools write or accept.
source "$(dirname "$0")/lib.bash"

test_a_team_s_three_kinds_of_source_agree() {
    { layer a/shop-rules sync-prefix: /shop/ &&
        layer a/shop-delete-rules sync-delete-prefix: /shop/ sync-delete-ignore: /shop/kept/; } >rules.yaml
    expect 0 check rules.yaml
    lacks said layer-override
}

test_a_helm_hook_and_a_bad_key_are_found() {
    layer a/rules sync-prefix: /a/ >plain.yaml
    sed 's|^  annotations:|&\n    helm.sh/hook: pre-install|' plain.yaml >hook.yaml
    expect 1 check hook.yaml --strict
    says '[helm-hook]'
    sed 's|^  annotations:|&\n    change ticket: a|' plain.yaml >key.yaml
    expect 2 check key.yaml
    says "an annotation's key"
}

test_a_hazard_counts_once_for_all_sites() {
    baseline sync-prefix: /s/ ignore-prefix: /s/t/ /events/ >chart.yaml
    product t 'prefixes: [/s/t/]'
    sed s/events/east/ chart.yaml >east.yaml
    expect 0 migrate chart.yaml --cluster east.yaml -o out
    equal "$(grep -c '"remedy":' out/plan.json)" 1
}

test_junit_cases_have_distinct_names() {
    baseline sync-prefix: /s/ >rules.yaml
    write tests.yaml tests: '- {key: /s/a, value: a, action: sync}' '- {key: /s/a, value: b, action: sync}'
    expect 0 test tests.yaml --rules rules.yaml --format junit
    equal "$(grep -o '<testcase classname="[^"]*" name="[^"]*"' printed | sort -u | wc -l)" 2
}

test_a_markdown_diff_fits_a_comment() {
    baseline sync-prefix: /a/ >old.yaml
    { cat old.yaml && seq -f '    /s/%05g/' 2000; } >new.yaml
    expect 1 diff old.yaml new.yaml --format markdown
    says 'more, which'
    [ "$(wc -c <printed)" -lt 65536 ]
}

test_an_at_sign_is_head() {
    baseline sync-prefix: /a/ >rules.yaml
    commit
    git commit -qm again --allow-empty
    expect 0 diff git:@~1:rules.yaml rules.yaml
}

test_a_watch_may_report_its_progress() {
    baseline sync-prefix: /r/ >rules.yaml
    local event='{"Events":[{"kv":{"key":"L3IvYQ==","mod_revision":4,"value":"MQ=="}}]}'
    write watch.json 'progress notify: 3' "$event" 'progress notify: 4' "$event"
    expect 0 eval watch.json --rules rules.yaml
    equal "$(grep -c ^sync printed)" 2
}

run_tests "$@"
