#!/usr/bin/env bash
# A site's values are given, never guessed; and a plan keeps none that no rule shows.
# shellcheck disable=SC2016 # templates are meant as they stand
source "$(dirname "$0")/../../tests/lib.bash"
needs helm

test_a_gate_asks_for_the_values_that_a_dump_does_not_show() {
    chart '{a: monitoring, b: argocd}' ignore-prefix: /s/ci/local- sync-prefix: \
        '/s/{{ .Values.a }}/' '/s/{{ .Values.b }}/'
    product argocd 'match: [argocd], ship: helm' 'accept: [as-rendered]'
    migrate
    write west.yaml '{a: observe, b: ci}'
    helm template chart -f west.yaml >dump.yaml
    expect 3 status dump.yaml --plan out --product argocd
    says '[values-unknown]'
    echo 'sites: {west: {values: [west.yaml]}}' >>products.yaml
    expect 1 status --cluster west=dump.yaml --plan out --products products.yaml --product argocd
    says '[unsafe-apply]'
    expect 2 status --cluster wets=dump.yaml --plan out --products products.yaml
    says "did you mean 'west'"
}

test_values_that_do_not_explain_the_dump_close_the_gate() {
    chart '' ignore-prefix: '{{- if .Values.lite }}' /x/ '{{- end }}' sync-prefix: /a/ /b/
    write west.yaml 'lite: true'
    product argocd 'prefixes: [/a/]' 'sites: {west: {values: [west.yaml], dump: dump.yaml}}'
    helm template chart -f west.yaml >dump.yaml
    migrate
    accepted <out/products/argocd/configmap.yaml | tee applied.yaml >>dump.yaml
    expect 0 cleanup chart --plan out --product argocd
    helm template chart | cat - applied.yaml >dump.yaml
    expect 1 cleanup chart --plan out --product argocd
    says "lacks '/x/'"
}

test_a_gate_holds_a_site_to_what_was_assumed() {
    chart 'ns: argocd' sync-prefix: /b/ '/s/{{ .Values.ns }}/'
    product argocd 'match: [argocd]'
    migrate --assume ns=argocd
    { helm template chart --set ns=gitops && accepted <out/products/argocd/configmap.yaml; } >dump.yaml
    expect 1 cleanup chart --plan out --product argocd --cluster dump.yaml
    says '[assumption-contradicted]'
}

test_a_gate_holds_a_site_to_the_baseline_s_weight() {
    chart '' sync-prefix: /a/ /b/
    product argocd 'prefixes: [/a/]'
    migrate
    sed 's/^data:/  annotations: {etcd-sync.cpaas.io\/weight: "50"}\n&/' "$TEMPLATE" >dump.yaml
    expect 1 status dump.yaml --plan out
    says '[baseline-changed]'
}

test_the_gate_sees_a_new_line_that_is_off_everywhere() {
    chart '' sync-prefix: /a/ /b/ ignore-prefix: /events/
    product argocd 'match: ["^/a/$"]'
    migrate
    printf '    %s\n' '{{- if .Values.lite }}' /a/runs/ '{{- end }}' >>"$TEMPLATE"
    { helm template chart && accepted <out/products/argocd/configmap.yaml; } >dump.yaml
    expect 1 cleanup chart --plan out --product argocd --cluster dump.yaml
    says 'when lite is true'
}

test_many_switches_do_not_close_a_healthy_site_s_gate() {
    local lines=() settings=() i
    for i in $(seq 40); do
        lines+=("{{- if .Values.s$i }}" "/p$i/" "{{- if .Values.t$i }}" "/q$i/" '{{- end }}' '{{- end }}')
        settings+=(--set "s$i=$((i % 3)),t$i=$((i % 2))")
    done
    chart '' sync-prefix: /a/ "${lines[@]}"
    product argocd 'prefixes: [/a/, /p1, /q2], ship: helm'
    migrate
    helm template chart "${settings[@]}" >dump.yaml
    helm template out/products/argocd/chart "${settings[@]}" | accepted >>dump.yaml
    expect 0 cleanup chart --plan out --product argocd --cluster dump.yaml --strict
}

test_out_holds_no_secret() {
    chart '' sync-prefix: /a/ '{{- range keys .Values.peers }}' '/s/{{ . }}/' '{{- end }}' \
        '{{- if .Values.token }}' /a/b/ '{{- end }}'
    write chart/templates/secret.yaml 'apiVersion: v1' 'kind: Secret' 'metadata: {name: s}' \
        'stringData: {token: {{ .Values.token }} }'
    sed -i 's|^data:|  annotations: {sum: {{ include "etcd-sync/templates/secret.yaml" . \| sha256sum }} }\n&|' "$TEMPLATE"
    write site.yaml 'peers: {east: {password: hunter2}}'
    product argocd 'prefixes: [/a/], ship: helm'
    migrate -f site.yaml --set token=hunter2
    lacks out hunter2
    helm template chart -f site.yaml --set token=hunter2 >dump.yaml
    expect 0 migrate dump.yaml --products products.yaml -o again
    lacks again hunter2
}

test_a_signal_leaves_no_values_behind() {
    chart '' sync-prefix: '{{ .Values.prefix }}'
    write site.yaml '{prefix: /a/, password: hunter2}'
    write bin/helm '#!/bin/sh' "touch '$PWD/started'" 'exec sleep 60'
    chmod +x bin/helm
    mkdir tmp
    TMPDIR=$PWD/tmp PATH=$PWD/bin:$PATH syncrules inventory chart -f site.yaml &
    until [ -e started ]; do sleep 0.05; done
    kill $!
    wait $! || true
    rmdir tmp
}

run_tests "$@"
