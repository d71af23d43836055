#!/usr/bin/env bash
# The findings that come with moved lines fail no team's CI, and PR.md tells only those that hold.
source "$(dirname "$0")/../../../tests/lib.bash"
needs helm

test_a_finding_of_the_rules_alone_is_known_but_not_told() {
    chart '' sync-glob: '/registry/serviceaccounts/*/a-*' sync-delete-prefix: /registry/serviceaccounts/
    product a 'match: [a-]'
    migrate
    has out/products/a/configmap.yaml never-deleted
    lacks out/products/a/PR.md never-deleted
    chart '' sync-glob: '/registry/serviceaccounts/*/a-*'
    migrate
    has out/products/a/PR.md never-deleted
    lacks out/products/a/PR.md sync-delete-prefix-file.txt
}

test_a_line_that_other_values_need_is_not_called_deletable() {
    chart 'lite: true' ignore-prefix: '{{- if .Values.lite }}' /registry/a.io/ '{{- end }}' \
        sync-prefix: /registry/a.io/users/
    product za 'prefixes: [/registry/a.io/users/]'
    migrate
    has out/products/za/PR.md shadowed-rule
    lacks out/products/za/PR.md 'be deleted'
}

test_the_rules_pass_beside_the_baseline_before_its_cleanup() {
    cp -R "$TESTDATA"/example/. .
    migrate --accept kvs-guess
    helm template chart -n cpaas-system >baseline.yaml
    expect 0 check out/products/tekton --with baseline.yaml --strict
}

test_a_chart_passes_with_values_that_switch_its_lines_on() {
    chart 'a: false' sync-prefix: '{{- if .Values.a }}' /registry/configmaps/a/ '{{- end }}'
    product a 'ship: helm, namespaces: [a]'
    migrate
    helm template chart --set a=true >baseline.yaml
    expect 0 check out/products/a/chart -n a --set a=true --with baseline.yaml --strict
}

test_an_emptied_if_goes_with_its_comment() {
    chart 'a: true' sync-prefix: /registry/events/ '{{- if .Values.a }}' '{{- /* of a */}}' \
        /registry/a.io/ '{{- end }}'
    product a 'ship: helm, groups: [a.io]'
    migrate
    baseline sync-prefix: /registry/events/ | diff - out/baseline/sync-key-cm.yaml
}

run_tests "$@"
