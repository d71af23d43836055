#!/usr/bin/env bash
# Slips in a command line, a checkout or a values file, which must not end in a wrong answer.
# shellcheck disable=SC2016 # templates are meant as they stand
source "$(dirname "$0")/lib.bash"
needs helm kustomize

# refused STATUS CODE ARGUMENT...
refused() {
    expect "$1" "${@:3}"
    says "[$2]"
    [ ! -e snap ] || fail "a snapshot was written in spite of $2"
}

# team_chart FOLDER VALUES LINE...
team_chart() {
    write "$1/Chart.yaml" 'apiVersion: v2' 'name: team' 'version: 1.0.0'
    write "$1/values.yaml" "$2"
    write "$1/templates/rules.yaml" "$(layer a/rules sync-prefix: "${@:3}")"
}

# planned: the line of tekton is planned into "out", and site.yaml has its ConfigMap.
planned() {
    chart '' sync-prefix: /registry/secrets/ /registry/tekton.dev/
    product tekton 'groups: [tekton.dev]'
    migrate
    { cat "$TEMPLATE" && accepted <out/products/tekton/configmap.yaml; } >site.yaml
}

test_a_teams_namespace_does_not_move_the_baseline() {
    local baseline=(--baseline cpaas-system/etcd-sync-ignore-text)
    chart '' sync-prefix: /s/
    edit "$TEMPLATE" 's/cpaas-system/{{ .Release.Namespace }}/'
    layer argocd/rules sync-prefix: /a/ >old.yaml
    layer argocd/rules sync-prefix: /a/ ignore-prefix: /s/argocd/ >new.yaml
    refused 2 usage diff old.yaml new.yaml --with chart -n argocd
    says "${baseline[*]}"
    expect 1 diff old.yaml new.yaml --with chart -n argocd "${baseline[@]}"
    refused 2 usage check new.yaml --with chart -n argocd
    refused 2 usage compile chart new.yaml -n argocd -o snap

    expect 0 compile chart -n elsewhere -o alone
    has alone/snapshot.json elsewhere
    accepted <new.yaml >live.yaml
    expect 0 compile chart live.yaml -n kube-system -o older

    chart '' sync-prefix: /s/argocd/
    expect 0 compile chart new.yaml -n argocd -o fixed
    chart '' sync-prefix: '/s/{{ .Release.Namespace }}/'
    refused 2 usage compile chart new.yaml -n argocd -o snap
}

test_an_empty_value_is_missing_where_it_is_a_whole_segment() {
    local line
    for line in '/s/{{ .Values.tenant }}' '/s/{{ .Values.tenant | lower }}/x'; do
        chart 'tenant: ""' sync-prefix: "$line"
        refused 2 missing-value compile chart -o snap
        expect 0 compile chart -o given --set tenant=shop --strict
        team_chart team 'tenant: ""' "$line"
        refused 2 missing-value compile team -n a -o snap
    done
    chart 'suffix: ""' sync-prefix: '/s/shop{{ .Values.suffix }}/' '/t/{{ .Values.suffix | default "" }}'
    expect 0 compile chart -o meant --strict
}

test_a_submodule_that_was_not_fetched_is_not_passed_over() {
    write rules/a.yaml "$(layer a/rules sync-prefix: /a/)"
    mkdir rules/team
    expect 0 compile rules -o before
    write .gitmodules '[submodule "rules/team"]' '	path = rules/team'
    refused 2 submodule compile rules -o snap
    write rules/team/b.yaml "$(layer b/rules sync-prefix: /b/)"
    expect 0 compile rules -o snap
}

test_an_edit_under_a_switch_that_is_off_is_never_the_same() {
    local lines=(/s/ '{{- if .Values.mesh }}' /istio/ '{{- end }}')
    chart 'mesh: false' sync-prefix: "${lines[@]}"
    team_chart team 'mesh: false' "${lines[@]}"
    commit
    expect 0 diff git:HEAD:chart chart
    expect 0 diff git:HEAD:team team -n a
    edit "$TEMPLATE" s/istio/other/
    edit team/templates/rules.yaml s/istio/other/
    expect 1 diff git:HEAD:chart chart
    refused 3 as-rendered diff git:HEAD:team team -n a
    expect 0 diff git:HEAD:team team -n a --accept as-rendered
}

test_the_gate_of_a_release_takes_values_as_helm_does() {
    chart 'local: false' sync-prefix: /s/ ignore-prefix: /e/ '{{- if .Values.local }}' /s/local/ '{{- end }}'
    write top/Chart.yaml 'apiVersion: v2' 'name: top' 'version: 1.0.0'
    mkdir top/charts
    mv chart top/charts/etcd-sync
    write nested.yaml 'etcd-sync: {local: true}'
    write flat.yaml 'local: true'
    helm template etcd-sync top -f nested.yaml >site.yaml
    expect 0 diff site.yaml --apply top -f nested.yaml
    expect 1 diff site.yaml --apply top -f flat.yaml
}

test_an_old_source_date_epoch_does_not_make_a_dump_new() {
    planned
    touch -d '40 days ago' site.yaml
    SOURCE_DATE_EPOCH=$(date -d '41 days ago' +%s) \
        refused 1 old-dump cleanup chart --plan out --all --cluster site.yaml
}

test_nor_does_a_checkout_or_a_later_commit() {
    local dump
    planned
    GIT_COMMITTER_DATE=$(date -R -d '40 days ago') commit
    git commit -qm later --allow-empty
    for dump in site.yaml git:HEAD:site.yaml; do
        refused 1 old-dump cleanup chart --plan out --all --cluster "$dump"
    done
    echo '# taken again' >>site.yaml
    expect 0 cleanup chart --plan out --all --cluster site.yaml
}

test_a_new_out_does_not_forget_the_rules_that_a_team_deploys() {
    chart '' sync-prefix: /registry/secrets/ /registry/results.tekton.dev/
    product tekton 'groups: [tekton.dev], deploy: deploy'
    write deploy/etcd-sync-rules.yaml "$(layer tekton/tekton-rules sync-prefix: /registry/tekton.dev/)"
    commit
    refused 2 earlier-round migrate -o out
    { cat "$TEMPLATE" && accepted <deploy/etcd-sync-rules.yaml; } >site.yaml
    expect 0 migrate -o out --cluster site.yaml
    has out/products/tekton/configmap.yaml ' /registry/tekton.dev/'
}

test_migrate_guesses_no_products_beside_their_file() {
    planned
    rm -r out
    commit
    (cd chart && refused 2 usage migrate --repo .. -o ../second)
    mv products.yaml products.yml
    refused 2 usage migrate -o second
    expect 0 migrate -o second --products products.yml --strict

    edit "$TEMPLATE" s/secrets/configmaps/
    expect 0 migrate -o second --products products.yml
    warns '[uncommitted]'
}

test_a_text_is_not_assumed_for_a_truth() {
    local word
    chart 'on_duty: false' sync-prefix: /s/ '{{- if .Values.on_duty }}' /t/ '{{- end }}'
    for word in '"false"' 'false ' flase 否; do
        refused 2 usage inventory chart --assume "on_duty=$word"
    done
    expect 0 inventory chart --assume on_duty=True
}

test_a_claim_that_can_match_nothing_is_refused() {
    local claim
    chart '' sync-prefix: /registry/a.io/
    for claim in 'prefixes: ["/a/;/b/"]' 'prefixes: [/registry/a\.io/]' 'prefixes: [/a//b/]' 'match: ["a，b"]'; do
        product a "$claim"
        refused 2 invalid-claim inventory chart
    done
}

test_a_key_must_start_with_its_slash() {
    local key
    baseline sync-prefix: /registry/ >rules.yaml
    for key in '1. /registry/a' registry/a '"/registry/a"'; do
        write keys.txt "$key"
        refused 2 doubtful-key eval keys.txt --rules rules.yaml
        refused 2 doubtful-key explain "$key" --rules rules.yaml
    done
}

test_no_message_repeats_a_value_in_another_form() {
    chart '' sync-prefix: /s/
    expect 2 inventory chart --set password:hunter2
    lacks said hunter2
    write chart/templates/secret.yaml 'kind: Secret' 'stringData:' '  p: {{ .Values.password }}'
    write site.yaml 'password: "*hunter2"'
    refused 2 helm-failed compile chart -f site.yaml -o snap
    lacks said hunter2
    write chart/values.schema.json '{"properties": {"password": {"maximum": 9}}}'
    write site.yaml 'password: 73519846'
    refused 2 helm-failed compile chart -f site.yaml -o snap
    lacks said 3519846
}

test_kustomize_gives_its_cause() {
    write k/rules.yaml "$(layer a/rules sync-prefix: /a/ sync-prefix: /b/)"
    write k/kustomization.yaml 'namespace: a' 'resources: [rules.yaml]'
    expect 2 check k
    says sync-prefix-file.txt
}

test_the_advice_for_a_rollback_after_a_teams_edit_works() {
    local rollback=(rollback chart --plan out --product tekton --cluster site.yaml)
    planned
    edit site.yaml '$a\    /registry/results.io/'
    expect 1 "${rollback[@]}"
    says "make the team's edit in the chart too"
    edit "$TEMPLATE" '$a\    /registry/results.io/'
    edit site.yaml '\|/registry/secrets/|a\    /registry/results.io/'
    expect 0 "${rollback[@]}"
}

test_a_clean_up_of_all_names_the_products_that_are_not_applied_once() {
    chart '' sync-prefix: /registry/a.io/ /registry/b.io/ /registry/c.io/
    write products.yaml 'products:' "$(printf '  %s: {namespace: z, groups: [%s.io]}\n' a a b b c c)"
    migrate
    { cat "$TEMPLATE" && accepted <out/products/b/configmap.yaml; } >site.yaml
    refused 1 not-stable cleanup chart --plan out --all --cluster site.yaml --stable-for 9999d
    says 'staying for now: a, c'
    lacks said '[not-applied]'
}

run_tests "$@"
