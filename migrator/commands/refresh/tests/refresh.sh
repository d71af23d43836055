#!/usr/bin/env bash
# syncrules refresh, and the warning of check that calls for it, as a team meets them.
# shellcheck disable=SC2016 # backticks are the message's
source "$(dirname "$0")/../../../tests/rollout.bash"
ARGOCD=out/products/argocd/configmap.yaml
ARGOCD_CHART=out/products/argocd/chart

# migrate_file: plans the data keys of standard input, and leaves the cleaned baseline in old.yaml
# and new.yaml.
migrate_file() {
    write_baseline cm.yaml
    cat >products.yaml <<'EOF'
accept: [kvs-guess]
products:
  argocd: {namespace: argocd, namespaces: [argocd]}
  tekton: {namespace: tekton, namespaces: [tekton], match: [' tekton']}
EOF
    expect 0 migrate cm.yaml --products products.yaml -o out
    cp out/baseline/sync-key-cm.yaml old.yaml
    cp old.yaml new.yaml
}

migrate_argocd() {
    migrate_file <<'EOF'
  sync-prefix-file.txt: |
    /registry/secrets/argocd/
    /registry/secrets/platform/
  ignore-kvs-file.txt: |
    /registry/secrets/ token
EOF
}

# migrate_chart VALUES PRODUCT...: the same for a chart, which it leaves in "old" and "new". Each
# product ships a chart of its own.
migrate_chart() {
    local name
    write_baseline old/templates/sync-key-cm.yaml
    write old/Chart.yaml 'apiVersion: v2' 'name: etcd-sync' 'version: 1.0.0'
    write old/values.yaml "$1"
    write products.yaml 'accept: [kvs-guess, as-rendered]' products:
    for name in "${@:2}"; do
        echo "  $name: {namespace: $name, namespaces: [$name], ship: helm}" >>products.yaml
    done
    expect 0 migrate old --products products.yaml -o out
    cp out/baseline/sync-key-cm.yaml old/templates
    cp -r old new
}

# refresh STATUS OPTION... follows the file, and refresh_charts STATUS OPTION... the chart.
refresh() { expect "$1" refresh out/products --from old.yaml --to new.yaml "${@:2}"; }
refresh_charts() { expect "$1" refresh out/products --from old --to new "${@:2}"; }

# check STATUS OPTION...
check() { expect "$1" check new.yaml out/products "${@:2}"; }

# put KEY VALUE ACTION: that is what the new baseline and the products do with a PUT.
put() {
    expect 0 eval --rules new.yaml --rules out/products --format json \
        <<<"{\"event\":\"put\",\"key\":\"/registry/$1\",\"value\":\"$2\"}"
    prints "\"action\":\"$3\""
}

test_a_new_filter_is_reported_patched_and_then_quiet() {
    migrate_argocd
    refresh 0
    is_empty printed
    echo '    /registry/secrets/ skip' >>new.yaml
    check 1 --strict
    warns '[bypassed-baseline]'

    cp $ARGOCD before.yaml
    refresh 1
    has_line printed '+    /registry/secrets/argocd/ skip'
    cmp $ARGOCD before.yaml
    git apply printed
    mv $ARGOCD applied.yaml
    cp before.yaml $ARGOCD
    refresh 0 --write
    cmp applied.yaml $ARGOCD
    put secrets/argocd/a skip ignore
    refresh 0
    check 0 --strict

    expect 0 refresh out/products --from new.yaml --to old.yaml --write
    cmp before.yaml $ARGOCD
}

test_check_never_advises_deleting_a_bypassed_line() {
    migrate_argocd
    cat >>new.yaml <<'EOF'
    /registry/secrets/argocd/ skip
  ignore-prefix-file.txt: /registry/secrets/argocd/local-
EOF
    check 1 --strict
    warns "bypasses ignore-prefix-file.txt '/registry/secrets/argocd/local-'"
    warns "bypasses ignore-kvs-file.txt '/registry/secrets/argocd/ skip'"
    lacks said delete
    refresh 0 --write
    check 0 --strict
}

test_a_new_sync_line_gets_a_lift_and_a_twin() {
    migrate_file <<'EOF'
  ignore-prefix-file.txt: /registry/secrets/tekton/
  ignore-kvs-file.txt: /registry/secrets/ tekton.dev/signed
EOF
    write_baseline new.yaml <<<'  sync-prefix-file.txt: /registry/secrets/'
    check 1 --strict
    refresh 0 --write
    check 0 --strict
    put secrets/tekton/a v ignore
    put secrets/other/a tekton.dev/signed ignore
    put secrets/other/a v sync
    has out/products/tekton/configmap.yaml 'name: tekton-override'
    lacks out/products/tekton/configmap.yaml sync-prefix-file.txt
}

test_own_lines_comments_and_overrides_are_kept() {
    migrate_file <<'EOF'
  sync-prefix-file.txt: /registry/secrets/argocd/
  ignore-prefix-file.txt: /registry/configmaps/
  ignore-kvs-file.txt: |
    /registry/secrets/ token
EOF
    tee own >>$ARGOCD <<'EOF'
  # We need this one.
  sync-glob-file.txt: /registry/configmaps/argocd/* # ours
EOF
    echo '    /registry/ skip' >>new.yaml
    refresh 0 --write
    warns '[override-kept]'
    has_text $ARGOCD <own
    put configmaps/argocd/cm v sync
    put secrets/argocd/a skip ignore

    check 1
    warns '[bypassed-baseline]'
    edit $ARGOCD '/syncrules.migrated/a\
    syncrules/known: bypassed-baseline ignore-prefix-file.txt /registry/configmaps/'
    check 0
    lacks said '[bypassed-baseline]'
}

test_a_guard_that_its_team_took_out_stays_out() {
    migrate_argocd
    edit $ARGOCD '/ token/d; /ignore-kvs-file.txt: /d'
    echo '    /registry/secrets/ skip' >>new.yaml
    refresh 0 --write
    put secrets/argocd/a token sync
    put secrets/argocd/a skip ignore
}

test_the_edit_of_another_team_is_followed() {
    local tekton=out/products/tekton/configmap.yaml
    migrate_file <<'EOF'
  sync-prefix-file.txt: |
    /registry/secrets/argocd/
  ignore-prefix-file.txt: |
    /registry/secrets/tekton/
EOF
    cp $tekton before.yaml
    echo '    /registry/secrets/argocd/ci-' >>$tekton
    expect 2 refresh out/products --from before.yaml --to $tekton --write
    warns '[no-baseline]'
    expect 0 refresh out/products --from before.yaml --to $tekton --write --with new.yaml
    put secrets/argocd/ci-a v ignore
}

test_a_file_keeps_the_way_that_it_was_saved() {
    local as_on_windows='s/$/\r/; 1s/^/\xef\xbb\xbf/'
    migrate_argocd
    cat >>new.yaml <<'EOF'
    /registry/secrets/ skip
  ignore-equal.txt: /registry/secrets/argocd/x
EOF
    cp -r out/products plain
    cp -r out/products dos
    edit dos/argocd/configmap.yaml "$as_on_windows"
    expect 0 refresh plain --from old.yaml --to new.yaml --write
    expect 0 refresh dos --from old.yaml --to new.yaml --write
    sed "$as_on_windows" plain/argocd/configmap.yaml | cmp - dos/argocd/configmap.yaml

    cat >$ARGOCD <<'EOF'
{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {
  "name": "argocd-rules", "namespace": "argocd",
  "labels": {"etcd-sync.cpaas.io/enabled": "true"}, "annotations": {
    "syncrules/guards": "ignore-kvs-file.txt /registry/secrets/argocd/ token\ncopies cpaas-system/etcd-sync-ignore-text /registry/secrets/ token\n"}},
 "data": {"sync-prefix-file.txt": "/registry/secrets/argocd/",
  "ignore-kvs-file.txt": "/registry/secrets/argocd/ token"}}
EOF
    refresh 0 --write
    expect 0 diff plain out/products --with new.yaml --reading all
    is_json $ARGOCD
}

test_a_manifest_of_version_1_without_guards_is_recognised() {
    migrate_file <<'EOF'
  sync-prefix-file.txt: /registry/secrets/argocd/
  sync-equal-file.txt: /registry/a
EOF
    edit $ARGOCD /syncrules/d
    cat >>new.yaml <<'EOF'
  ignore-kvs-file.txt: |
    /registry/secrets/ token
EOF
    refresh 0 --write
    put secrets/argocd/a token ignore
    edit $ARGOCD '/syncrules/d; /^      /d; 1d'
    refresh 2
    warns 'no layer that `migrate` wrote'
}

# refused STATUS REASON ARGUMENT...: refresh gives that reason, and writes nothing.
refused() {
    cp $ARGOCD before.yaml
    expect "$1" refresh --from old.yaml --write "${@:3}"
    warns "$2"
    lacks said Proved
    is_empty printed
    cmp before.yaml $ARGOCD
}

test_without_a_proof_nothing_is_written() {
    migrate_argocd
    echo '    /registry/secrets/ skip' >>new.yaml
    refused 3 '[budget-exhausted]' out/products --to new.yaml --budget 1
    refused 1 'own file as a SOURCE' - --to new.yaml <$ARGOCD

    chart 'strict: false'
    cat old.yaml - >"$TEMPLATE" <<'EOF'
    {{- if .Values.strict }}
    /registry/secrets/ skip
    {{- end }}
EOF
    refused 1 'that line is conditional' out/products --to chart
    expect 0 refresh out/products --from old.yaml --to chart --assume strict=true --write
    put secrets/argocd/a skip ignore
}

test_the_chart_of_a_product_takes_conditions_and_values() {
    skip_without helm
    migrate_chart $'gitops: {enabled: true, strict: true}\nlabel: skip\nall: false' \
        argocd tekton <<'EOF'
  ignore-prefix-file.txt: |
    /registry/secrets/tekton/
  sync-prefix-file.txt: |
    /registry/roles/
    {{- if .Values.gitops.enabled }}
    /registry/secrets/argocd/
    {{- end }}
EOF
    cp -r out/products first
    echo '# mine' >>$ARGOCD_CHART/values.yaml
    cat >>new/templates/sync-key-cm.yaml <<'EOF'
    {{- if .Values.all }}
    /registry/secrets/
    {{- end }}
  ignore-kvs-file.txt: |
    {{- if .Values.gitops.strict }}
    /registry/secrets/ {{ .Values.label }}
    {{- end }}
EOF
    refresh_charts 1
    git apply printed
    refresh_charts 0
    has_text $ARGOCD_CHART/templates/argocd-rules.yaml <<'EOF'
    {{- if .Values.gitops.strict }}
    /registry/secrets/argocd/ {{ .Values.label }}
    {{- end }}
EOF
    has_line $ARGOCD_CHART/values.yaml 'label: "skip"'
    has_line $ARGOCD_CHART/values.yaml '  strict: true'
    has_line $ARGOCD_CHART/values.yaml '# mine'
    has_line $ARGOCD '    /registry/secrets/argocd/ skip'
    has_line out/products/tekton/chart/templates/tekton-override.yaml \
        '    /registry/secrets/tekton/'
    has out/products/tekton/configmap.yaml 'name: tekton-override'

    expect 0 refresh out/products/argocd --from new --to old --write
    diff -r first/argocd/chart/templates $ARGOCD_CHART/templates
    cmp first/argocd/configmap.yaml $ARGOCD
    expect 0 refresh first/argocd/chart --from old --to new --write
    has first/argocd/chart/templates/argocd-rules.yaml Values.label
}

test_a_new_default_or_list_is_not_passed_over() {
    skip_without helm
    migrate_chart 'gitops: {name: a}' argocd <<'EOF'
  sync-prefix-file.txt: |
    /registry/roles/
    /registry/secrets/argocd/{{ .Values.gitops.name }}
EOF
    write new/values.yaml 'gitops: {name: b}'
    refresh_charts 1
    warns "changes the value 'gitops.name'"
    cp new/values.yaml $ARGOCD_CHART
    refresh_charts 0
    cat >>new/templates/sync-key-cm.yaml <<'EOF'
  ignore-equal.txt: |
    {{- range .Values.extra }}
    {{ . }}
    {{- end }}
EOF
    refresh_charts 0
    rm products.yaml
    sed -i 's/accepted: .*/accepted: kvs-guess/' $ARGOCD $ARGOCD_CHART/templates/*
    refresh_charts 1
    warns 'may print any line'
}

test_a_stand_in_gives_way_once_its_value_is_printed() {
    skip_without helm
    migrate_chart 'gitops: {label: skip, password: hunter2}' argocd <<'EOF'
  sync-prefix-file.txt: |
    /registry/roles/
    {{- if .Values.gitops }}
    /registry/secrets/argocd/
    {{- end }}
EOF
    cat >>new/templates/sync-key-cm.yaml <<'EOF'
  ignore-kvs-file.txt: |
    /registry/secrets/ {{ .Values.gitops.label }}
EOF
    refresh_charts 0 --write
    has_text $ARGOCD_CHART/values.yaml <<'EOF'
gitops:
  label: "skip"
  password: "(not empty)"
EOF
    has_line $ARGOCD '    /registry/secrets/argocd/ skip'
}

run_tests "$@"
