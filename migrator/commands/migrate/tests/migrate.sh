#!/usr/bin/env bash
# syncrules migrate, from a chart in git to the files in OUT.
source "$(dirname "$0")/../../../tests/rollout.bash"
ACCEPT_BOTH=(--accept kvs-guess --accept as-rendered)

commit_example() {
    cp -r "$TESTDATA/example" repo
    commit repo
}

# example STATUS OPTION...: plans the example.
example() { expect "$1" migrate --repo repo --products repo/products.yaml "${@:2}"; }

two_products() {
    cat >products.yaml <<'EOF'
products:
  a: {namespace: aaa, prefixes: [/a]}
  z: {namespace: zzz, prefixes: [/z]}
EOF
}

# migrate_file OPTION...: plans cm.yaml into "out".
migrate_file() { expect 0 migrate cm.yaml --products products.yaml -o out "$@"; }

# figures FOLDER CONDITION...: its plan is proved, gives a reason for each entry, and meets the
# conditions on .moved, which counts distinct rules, .guards and .overrides.
figures() {
    holds "$1/plan.json" '.proof.result == "proved"' \
        'all(.entries[].reason; type == "string" and length > 0)'
    jq '{
        moved: [.entries[] | select(.fate == "moved") | [.dataKey, .rule]] | unique | length,
        guards: [.products[].configMaps[].guards[]] | length,
        overrides: [.products[].configMaps[] | select(.weight > 0)] | length
    }' "$1/plan.json" | tee figures.json >>said
    holds figures.json "${@:2}"
}

test_most_of_the_example_moves() {
    local tests
    commit_example
    example 0 "${ACCEPT_BOTH[@]}" -o fixed --assume devops.enabled=true \
        --assume devops.keepRuns=false --assume mesh.enabled=true \
        --assume virtualization.enabled=false --assume monitoring.ha=false
    figures fixed '.moved >= 92' '.guards <= 36'

    example 0 "${ACCEPT_BOTH[@]}" -o out
    has out/plan.json 'Every setting of 5 switches'
    figures out '.moved >= 75'
    example 0 "${ACCEPT_BOTH[@]}" -o again
    diff -r out again
    git -C repo status --porcelain >changes
    is_empty changes
    for tests in out/products/*/tests.yaml; do
        expect 0 test "$tests" --snapshot out/snapshot.bin
    done
}

# actions OPTION...: what eval decides for the example's keys, without the rule that decides.
actions() {
    expect 0 eval keys.txt --format json "$@"
    sed 's/,"source".*//' printed
}

# diff has no rollout variables and the snapshot no prover, so each is a second opinion.
test_the_example_acts_alike_for_every_setting() {
    local bits switch sets values=(false true)
    commit_example
    example 0 -o out
    cp out/baseline/sync-key-cm.yaml "$CHART"
    commit repo
    cd repo || return
    for bits in {0..31}; do
        sets=()
        for switch in devops.enabled devops.keepRuns mesh.enabled virtualization.enabled \
            monitoring.ha; do
            sets+=(--set "$switch=${values[bits % 2]}")
            bits=$((bits / 2))
        done
        expect 0 compile chart:HEAD:chart ../out/products "${sets[@]}" -o ../end
        expect 0 diff chart:HEAD~:chart ../end/snapshot.json "${sets[@]}" --reading all
    done
    expect 0 compile chart:HEAD:chart ../out/products -o ../end
    cmp ../end/snapshot.bin ../out/snapshot.bin
    actions --rules chart:HEAD~:chart >../before
    actions --snapshot ../out/snapshot.bin >../after
    has ../before '"sync"'
    cmp ../before ../after
}

test_separate_products_need_nothing() {
    two_products
    baseline ignore-prefix: /a/tmp /z/tmp /a/tmp sync-prefix: /a/ /z/ /platform/ \
        ignore-kvs: '/z/ skip' >cm.yaml
    migrate_file --accept kvs-guess
    figures out '.moved == 5' '.guards == 0' '.overrides == 0'
    equal "$(grep -c /a/tmp out/products/a/configmap.yaml)" 1
    has out/baseline/sync-key-cm.yaml /platform/
    lacks out/baseline/sync-key-cm.yaml /a/tmp
}

test_a_wide_filter_moves_beside_its_twin() {
    write products.yaml "products: {z: {namespace: zzz, name: mesh, match: [' z-']}}"
    write_baseline cm.yaml <<'EOF'
  sync-prefix-file.txt: /registry/
  ignore-kvs-file.txt: /registry/configmaps/ z-config
EOF
    migrate_file
    has out/products/z/configmap.yaml 'name: mesh-override'
    has_text out/products/z/configmap.yaml <<'EOF'
  sync-kvs-file.txt: |
    /registry/configmaps/ z-config
EOF
    lacks out/products/z/configmap.yaml sync-prefix
}

# Each regexp reaches over all Secrets, but matches only those that its own product ignores.
test_a_wide_rule_in_each_of_many_products_moves() {
    local app apps=(app{0..199})
    write_baseline cm.yaml <<EOF
  sync-prefix-file.txt: /registry/secrets/
  ignore-kvs-file.txt: /registry/secrets/ token
  ignore-prefix-file.txt: |
    /registry/events/
$(printf '    /registry/secrets/%s/\n' "${apps[@]}")
  sync-regexp-file.txt: |
$(printf '    ^/registry/[^/]+/%s/\n' "${apps[@]}")
EOF
    echo products: >products.yaml
    for app in "${apps[@]}"; do
        echo "  $app: {namespace: $app, match: [/$app/]}" >>products.yaml
    done
    migrate_file --accept kvs-guess
    figures out '.moved == 400' '.guards == 200'
    prints Proved
    has out/plan.json '"hazardsCut": true'
    has out/report.html 'there may be more'
}

# Each candidate would need all 20 filters as guards, and that is the reason to give.
test_several_wide_rules_in_each_product_fit_the_budget() {
    local i apps=(app{0..19}) namespaces=(z a)
    write_baseline cm.yaml <<EOF
  sync-regexp-file.txt: |
$(printf '    ^/registry/[^/]+/%s/\n' "${apps[@]}")
  sync-kvs-file.txt: |
$(printf '    /registry/ %s/keep\n' "${apps[@]}")
  ignore-kvs-file.txt: |
$(printf '    /registry/secrets/ %s/skip\n' "${apps[@]}")
EOF
    echo products: >products.yaml
    for i in "${!apps[@]}"; do
        echo "  app$i: {namespace: ${namespaces[i % 2]}, match: [app$i/]}" >>products.yaml
    done
    migrate_file --accept kvs-guess
    has out/plan.json 'more than 8 guards'
    lacks out/plan.json 'out of budget'
}

test_only_writes_and_cuts_one_product() {
    commit_example
    example 0 -o all
    example 0 -o one --only argocd
    cmp all/products/argocd/configmap.yaml one/products/argocd/configmap.yaml
    equal "$(ls one/products)" argocd
    has one/baseline/sync-key-cm.yaml /registry/kubeovn.io/
    (cd repo && expect 0 diff chart:HEAD:chart ../one/snapshot.json --reading all)
    example 2 -o one --only argcd
    warns "did you mean 'argocd'?"
}

test_a_second_round_loses_nothing() {
    cat >first.yaml <<'EOF'
products:
  a: {namespace: aaa, prefixes: [/a/1]}
  old: {namespace: o, prefixes: [/old]}
EOF
    two_products
    baseline sync-prefix: /a/1 /a/2 /old /z/ /platform/ >cm.yaml
    expect 0 migrate cm.yaml --products first.yaml -o out
    cp -r out first
    cp out/baseline/sync-key-cm.yaml cleaned.yaml
    expect 2 migrate cleaned.yaml --products products.yaml -o out
    warns --with
    diff -r out first
    expect 0 migrate cleaned.yaml --products products.yaml -o out --with out/products
    expect 0 compile out/products out/baseline/sync-key-cm.yaml -o end
    expect 0 diff cm.yaml end/snapshot.json --reading all
    has_text out/products/a/configmap.yaml <<'EOF'
    /a/1
    /a/2
EOF
}

test_a_second_round_still_knows_the_guards_of_the_first() {
    write first.yaml products: '  a: {namespace: aaa, match: [^/a/$]}'
    write second.yaml products: '  a: {namespace: aaa, match: [^/a/$, own]}' \
        '  b: {namespace: aab, match: [other]}'
    write_baseline cm.yaml <<'EOF'
  sync-prefix-file.txt: /a/
  ignore-prefix-file.txt: |
    /a/stays
    /a/own
    /a/other
EOF
    expect 0 migrate cm.yaml --products first.yaml -o out
    cp out/baseline/sync-key-cm.yaml cleaned.yaml
    expect 0 migrate cleaned.yaml --products second.yaml -o out --with out/products
    has_text out/products/a/configmap.yaml <<'EOF'
ignore-text
      ignore-prefix-file.txt /a/stays
EOF
    has_text out/products/a/configmap.yaml <<'EOF'
from aab/b-rules
      ignore-prefix-file.txt /a/other
EOF
    lacks out/products/a/configmap.yaml 'ignore-prefix-file.txt /a/own'

    expect 0 check out/baseline out/products
    lacks said '[stale-guard]'
    edit out/baseline/sync-key-cm.yaml s/stays/goes/
    expect 1 check out/baseline out/products
    warns "this guard copies '/a/stays'"
}

test_another_layer_is_never_copied() {
    two_products
    write_baseline cm.yaml <<<'  sync-prefix-file.txt: /a/'
    stranger . bbb ignore-prefix-file.txt /a/private
    migrate_file --with other.yaml
    figures out '.moved == 0'
    has out/plan.json 'belongs to another layer'

    { cat cm.yaml && echo --- && cat other.yaml; } |
        expect 0 migrate - --products products.yaml -o dumped
    figures dumped '.moved == 0'
}

test_a_rejected_source_is_a_finding() {
    write_baseline cm.yaml <<<'  sync-regexp-file.txt: ('
    expect 1 migrate cm.yaml -o out
    warns cm.yaml:7:
    [ ! -e out ]
}

test_check_notices_a_guard_that_lost_its_original() {
    commit_example
    example 0 -o out
    expect 0 check out/products/argocd
    lacks said '[stale-guard]'

    cp out/baseline/sync-key-cm.yaml "$CHART"
    cd repo || return
    git commit -qam cleaned
    expect 0 check chart:HEAD:chart ../out/products
    lacks said '[stale-guard]'
    edit "$TEMPLATE" s/helm.sh.release.v1/helm.sh/
    git commit -qam edited
    expect 0 check chart:HEAD:chart ../out/products
    warns "this guard copies '/registry/secrets/ helm.sh/release.v1'"
}

test_max_guards_keeps_entries() {
    commit_example
    example 0 "${ACCEPT_BOTH[@]}" -o out --max-guards 0
    figures out '.guards == 0' '.moved > 30'
}

test_a_configmap_stays_under_one_mebibyte() {
    two_products
    baseline sync-equal: >cm.yaml
    printf '    /a/%0996d\n' {0..1099} >>cm.yaml # 1000 bytes a rule
    migrate_file
    figures out ".moved == $((1048576 / 1000))"
    has out/plan.json 'would pass the 1 MiB'
}

test_an_unproved_plan_is_not_written() {
    commit_example
    example 3 -o out --budget 1
    is_empty printed
    warns '[not-proved]'
    [ ! -e out ]
}

test_runs_of_pre_sync_lines_leave_from_both_ends() {
    two_products
    baseline pre-sync-prefix: /a2 /a1 /z9 /m /a9 /z2 /z3 /z1 >cm.yaml
    migrate_file
    figures out '.moved == 5'
    has_text out/baseline/sync-key-cm.yaml <<'EOF'
  pre-sync-prefix-file.txt: |
    /z9
    /m
    /a9
EOF
}

test_a_dead_branch_is_called_dead() {
    two_products
    write_baseline cm.yaml <<'EOF'
  sync-prefix-file.txt: |
    /m
    {{- if .Values.mesh }}
    {{- if not .Values.mesh }}
    /a
    {{- end }}
    {{- end }}
EOF
    migrate_file
    has out/plan.json 'needs mesh both on and off'
}

run_tests "$@"
