#!/usr/bin/env bash
# Text that a chart generates may be any lines of its data key, so a line that could meet it stays.
# shellcheck disable=SC2016 # templates and variables are meant as they stand
source "$(dirname "$0")/../../tests/lib.bash"
needs helm

LIST=('{{- range .Values.extra }}' '{{ . }}' '{{- end }}')

moves() { lacks out/baseline/sync-key-cm.yaml "$1"; }
stays() { has out/baseline/sync-key-cm.yaml "$1"; }

# row FATE NAMESPACE OWN-KEY LIST-KEY LINE: does the product's /p/ move beside a list? LINE is what
# an operator might put there. Where /p/ stays, moving it all the same must defeat that line.
row() {
    rm -rf out
    chart '' "$3" /p/ "$4" "${LIST[@]}"
    write products.yaml "products: {p: {namespace: $2, prefixes: [/p/]}}"
    migrate --strict
    "$1" /p/
    helm template chart --set "extra={$5}" >before.yaml
    [ "$1" = moves ] || migrate --accept as-rendered
    cp out/baseline/sync-key-cm.yaml "$TEMPLATE"
    { helm template chart --set "extra={$5}" && echo --- && cat out/products/p/configmap.yaml; } >after.yaml
    expect "$([ "$1" = moves ] && echo 0 || echo 1)" diff before.yaml after.yaml --reading all
}

test_a_line_stays_only_if_a_list_could_meet_it() {
    row stays aaa sync-prefix: ignore-equal: /p/a
    row moves zzz sync-prefix: ignore-equal: /p/a
    row stays aaa sync-prefix: ignore-prefix: /p/a
    row moves zzz sync-prefix: ignore-prefix: /p/a
    row stays zzz sync-prefix: ignore-kvs: '/p/ x'
    row moves zzz ignore-prefix: sync-prefix: /
    row moves zzz ignore-prefix: sync-glob: '/p/*'
    row stays aaa ignore-prefix: sync-equal: /p/a
    row moves aaa sync-equal: ignore-prefix: /p/
}

test_only_lines_behind_the_literal_start_can_be_printed() {
    product argocd 'prefixes: [/s/argocd/]'
    local line
    for line in '/s/{{ .Values.ns }}/' '/s/${NS}/' '{{ include "none" . }}' '{{ .Release.Name }}'; do
        chart 'ns: x' ignore-prefix: "$line" sync-prefix: /s/argocd/
        write chart/templates/_helpers.tpl '{{ define "none" }}{{ end }}'
        migrate
        stays /s/argocd/
        chart 'ns: x' ignore-prefix: "/other/$line" sync-prefix: /s/argocd/
        migrate
        moves /s/argocd/
    done
}

test_a_literal_line_in_a_range_is_generated() {
    chart '' ignore-prefix: '{{- range .Values.none }}' /a/b/ '{{- end }}' sync-prefix: /a/
    product argocd 'match: ["^/a/$"]'
    migrate
    lacks out/plan.json '"fate": "moved"'
    says '1 more line moves if you pass --accept as-rendered'
}

test_a_product_beside_the_baseline_gets_a_name_that_is_asked_later() {
    chart '' ignore-equal: "${LIST[@]}" sync-prefix: /auth/
    write products.yaml 'products: {auth: {namespace: cpaas-system, prefixes: [/auth/]}}'
    migrate
    says sync-auth-rules
    write products.yaml 'products: {auth: {namespace: cpaas-system, name: auth, prefixes: [/auth/]}}'
    migrate
    stays /auth/
}

test_a_configmap_of_an_earlier_round_keeps_its_name() {
    chart '' sync-prefix: /auth/ /other/
    write products.yaml 'products: {auth: {namespace: cpaas-system, prefixes: [/auth/, /dex/]}}'
    migrate
    chart '' ignore-equal: "${LIST[@]}" sync-prefix: /other/ /dex/
    { helm template chart && accepted <out/products/auth/configmap.yaml; } >site.yaml
    migrate --cluster site.yaml
    lacks said sync-auth
}

test_what_cannot_be_told_is_refused_unless_it_is_taken_as_rendered() {
    product argocd 'prefixes: [/a/]'
    local edit
    for edit in 's/^data:/{{- if .Values.x }}\n  annotations: {etcd-sync.cpaas.io\/weight: "5"}\n{{- end }}\n&/' \
        '$a{{- with .Values.more }}{{ toYaml . | nindent 2 }}{{ end }}'; do
        rm -rf out
        chart '' sync-prefix: /a/ /b/
        sed -i "$edit" "$TEMPLATE"
        expect 2 migrate chart --products products.yaml -o out
        says '[chart-in-doubt]'
        test ! -e out
        migrate --accept as-rendered
        says 'Accepted as-rendered'
    done
}

test_each_labelled_configmap_of_the_chart_is_a_layer() {
    chart '' sync-prefix: /a/ /b/
    write chart/templates/_helpers.tpl '{{ define "on" }}etcd-sync.cpaas.io/enabled: "true"{{ end }}'
    layer cpaas-system/addons ignore-prefix: /a/runs/ |
        sed 's/labels: .*/labels: {{- include "on" . | nindent 4 }}/' >chart/templates/addons.yaml
    product argocd 'match: ["^/a/$"]'
    migrate
    stays /a/
    commit
    decides ignore /a/runs/1 chart:HEAD:chart
}

test_diff_compares_every_setting_of_two_charts() {
    chart '' sync-prefix: /a/ '{{- if .Values.mesh }}' /mesh/ '{{- end }}'
    commit
    sed -i s,/mesh/,/other/, "$TEMPLATE"
    commit
    expect 1 diff chart:HEAD~:chart chart:HEAD:chart
    says mesh=true
    expect 0 diff chart:HEAD~:chart chart:HEAD:chart --assume mesh=false
}

test_a_guard_keeps_the_conditions_of_the_line_whose_text_it_has() {
    chart 'kept: argocd/' sync-prefix: /s/ ignore-prefix: /s/system/ \
        '{{- with .Values.kept }}' '/s/{{ . }}' '{{- end }}' sync-equal: /s/argocd/a
    product argocd 'match: [argocd/$], ship: helm' 'accept: [kvs-guess, as-rendered]'
    migrate
    moves '{{ . }}'
    { helm template chart --set kept= && helm template out/products/argocd/chart --set kept=; } >site.yaml
    decides ignore /s/system/a site.yaml
}

test_a_product_s_chart_renders_where_the_baseline_is_switched_off() {
    chart 'rules: {argo: true}' sync-prefix: /b/ '{{- if .Values.rules.argo }}' /a/ '{{- end }}'
    sed -i -e '1i{{- if .Values.rules }}' -e '$a{{- end }}' "$TEMPLATE"
    product argocd 'prefixes: [/a/], ship: helm'
    migrate
    helm template out/products/argocd/chart --set rules=null >product.yaml
    lacks product.yaml '    /a/'
}

test_refresh_holds_an_edit_to_the_plan_s_assumptions_and_risks() {
    chart 'strict: true' sync-prefix: /a/ /b/ ignore-kvs: '{{- if .Values.strict }}' '/ token' '{{- end }}'
    product argocd 'prefixes: [/a/]'
    migrate --assume strict=true
    cp out/baseline/sync-key-cm.yaml "$TEMPLATE"
    cp -R chart flipped
    write flipped/values.yaml 'strict: false'
    expect 1 refresh out/products --from chart --to flipped
    says '[assumption-contradicted]'
    cp -R chart listed
    entries ignore-equal: "${LIST[@]}" | tail -n +2 >>listed/templates/sync-key-cm.yaml
    expect 1 refresh out/products --from chart --to listed
    says 'may print any line'
    expect 0 refresh out/products --from chart --to listed --accept as-rendered
}

test_a_helper_may_print_further_lines() {
    product p 'prefixes: [/p/]'
    local line
    for line in '# more:{{ include "more" . }}' '/leases/{{ include "more" . }}'; do
        chart '' sync-prefix: /p/ ignore-prefix: "$line"
        write chart/templates/_more.tpl '{{- define "more" }}{{ if .Values.lite }}' '    /p/a/' \
            '{{- end }}{{ end }}'
        sed -i 's/namespace: p/namespace: a/' products.yaml
        migrate
        stays /p/
    done
}

# doubted: the chart may ship a layer that is not seen, so nothing is planned.
doubted() {
    expect 2 migrate chart -o out
    says '[chart-in-doubt]'
    rm -r chart
    chart '' sync-prefix: /p/
}

test_a_layer_that_values_can_bring_or_move_is_a_doubt() {
    product p 'prefixes: [/p/]'
    chart '' sync-prefix: /p/
    local more
    more=$(layer a/more ignore-prefix: /p/a/)
    write chart/templates/more.yaml "${more/\"true\"/\"{{ .Values.lite \}\}\"}"
    doubted
    write chart/templates/more.yaml "${more/\"0\"/\"{{ .Values.weight | default 0 \}\}\"}"
    doubted
    write chart/files/more.yaml "$more"
    write chart/templates/more.yaml '{{ if .Values.lite }}{{ .Files.Get "files/more.yaml" }}{{ end }}'
    doubted
    write chart/charts/lite/Chart.yaml 'apiVersion: v2' 'name: lite' 'version: 1.0.0'
    write chart/charts/lite/templates/more.yaml "$more"
    write chart/values.yaml 'small: false'
    echo 'dependencies: [{name: lite, version: 1.0.0, condition: small}]' >>chart/Chart.yaml
    doubted
    write chart/templates/pod.yaml '{apiVersion: v1, kind: Pod, args: [etcd-sync.cpaas.io/enabled=true]}'
    migrate
    moves /p/
}

test_only_the_member_that_is_tested_is_copied() {
    chart '{p: {on: true, enabled: true, password: hunter2}, url: hunter2}' sync-prefix: '# {{ .Values.url }}' \
        /s/ '{{- if dig "enabled" false .Values.p }}' /p/ '{{- end }}'
    product p 'prefixes: [/p/], ship: helm'
    migrate --accept as-rendered
    moves /p/
    lacks out hunter2
}

test_an_if_goes_with_its_last_line() {
    chart '{a: true, b: false}' sync-prefix: /s/ '{{- if .Values.a }}' '{{- if .Values.b }}' /p/b/ \
        '{{- else }}' /p/a/ '{{- end }}' '{{- end }}' /t/
    product p 'prefixes: [/p/], ship: helm'
    migrate
    equal "$(cat out/baseline/sync-key-cm.yaml)" "$(baseline sync-prefix: /s/ /t/)"
}

test_ranges_nest_eight_deep() {
    chart '' sync-prefix: "$(printf '{{ range $.Values.a }}%.0s' {1..9})/s/$(printf '{{ end }}%.0s' {1..9})"
    expect 2 inventory chart
    says 'more than 8 deep'
}

test_no_snapshot_rests_on_a_guess_at_the_cluster() {
    chart '' sync-prefix: /s/ '{{- if .Capabilities.APIVersions.Has "p.io/v1" }}' /p/ '{{- end }}'
    expect 1 compile chart -o snap
    says '[as-rendered]'
    expect 0 compile chart -o snap --accept as-rendered
}

run_tests "$@"
