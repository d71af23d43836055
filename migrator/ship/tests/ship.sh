#!/usr/bin/env bash
# Products with `ship: helm`, from the plan to the rollback. The chart is plain enough to be read
# without Helm; scripts/e2e/product-charts.sh holds harder ones to Helm itself.
source "$(dirname "$0")/../../tests/rollout.bash"
AUTH=out/products/auth
MESH=out/products/mesh

# Other values than the defaults, as what sed must do to a template.
OFF='/if .Values.mesh/,/end/d'
RED='s/{{ .Values.tenant }}/red/'
RED_SITE=(--products sites.yaml --cluster red=red)

# plan_charts OPTION...: commits a chart with two products, and plans it.
plan_charts() {
    write repo/chart/Chart.yaml 'apiVersion: v2' 'name: sync' 'version: 1.0.0'
    write repo/chart/values.yaml 'mesh: true' 'keepReleases: false' 'tenant: blue' \
        'password: hunter2'
    write_baseline "$CHART" <<'EOF'
  ignore-prefix-file.txt: |
    /registry/events/
    {{- if .Values.mesh }}
    /registry/mesh.io/runs/
    {{- end }}
  sync-prefix-file.txt: |
    /registry/namespaces/
    /registry/configmaps/{{ .Values.tenant }}/
    /registry/secrets/{{ .Values.tenant }}/auth-
    /registry/auth.io/
    /registry/later.io/
    {{- if .Values.mesh }}
    /registry/mesh.io/
    {{- end }}
  ignore-kvs-file.txt: |
    /registry/secrets/ token
    {{- if not .Values.keepReleases }}
    /registry/secrets/ release
    {{- end }}
EOF
    cat >products.yaml <<'EOF'
accept: [kvs-guess, as-rendered]
products:
  auth: {namespace: auth, ship: helm, match: [/auth]}
  mesh: {namespace: mesh, ship: helm, groups: [mesh.io]}
EOF
    write red.yaml 'tenant: red'
    write sites.yaml "$(cat products.yaml)" 'sites: {red: {values: [red.yaml]}}'
    stop_clock
    commit repo
    plan 0 "$@"
}

# render FILE SCRIPT: what Helm would print, once sed has run the script on the template.
render() { sed "$2" "$1" | sed 's/{{ .Values.tenant }}/blue/; /{{/d'; }

# site NAME [BASELINE-SCRIPT [PRODUCTS-SCRIPT]]: a site with the chart and both products.
site() {
    local template
    mkdir -p "$1"
    render "$CHART" "${2-}" >"$1/baseline.yaml"
    for template in out/products/*/chart/templates/*; do
        render "$template" "${3-}" | processed >"$1/${template##*/}"
    done
}

test_lines_and_guards_keep_their_conditions_and_values() {
    skip_without helm
    plan_charts --set mesh=false
    has_text $AUTH/chart/templates/auth-rules.yaml <<'EOF'
  ignore-kvs-file.txt: |
    /registry/secrets/{{ .Values.tenant }}/auth- token
    {{- if not (.Values.keepReleases) }}
    /registry/secrets/{{ .Values.tenant }}/auth- release
    {{- end }}
EOF
    has $AUTH/configmap.yaml '/registry/secrets/blue/auth- release'
    has out/baseline/sync-key-cm.yaml later.io
    lacks out/baseline/sync-key-cm.yaml mesh.io

    # The chart has the defaults, and configmap.yaml the values given.
    has_line $MESH/chart/values.yaml 'mesh: true'
    lacks $MESH/chart/values.yaml tenant
    has $MESH/chart/templates/mesh-rules.yaml /registry/mesh.io/
    has $MESH/configmap.yaml mesh-rules
    lacks $MESH/configmap.yaml /registry/mesh.io/
    has out/plan.json 'the charts of auth, mesh the same values'
    lacks out hunter2
    expect 0 check out/products --strict
}

test_without_ship_they_stay_and_say_how_to_move() {
    plan_charts
    rm -r out
    edit products.yaml 's/ship: helm, //'
    plan 0
    [ ! -e $MESH ]
    [ ! -e $AUTH/chart ]
    has out/plan.json 'set ship: helm'
}

test_the_branch_holds_the_chart() {
    skip_without helm
    plan_charts --branches
    git -C repo checkout -q syncrules/auth
    diff -r repo/rules/auth/chart $AUTH/chart
    [ ! -e repo/rules/auth/kustomization.yaml ]
}

test_each_site_has_its_own_values() {
    plan_charts
    site on
    site off "$OFF" "$OFF"
    site red "$RED" "$RED"
    expect 0 status --cluster on --cluster off "${RED_SITE[@]}" --plan out --repo repo
    warns_of_nothing
    cleanup 3 auth --cluster red
    warns '[values-unknown]'
    clean mesh --cluster on --cluster off "${RED_SITE[@]}"
    clean auth --cluster on --cluster off "${RED_SITE[@]}"
    cmp "$CHART" out/baseline/sync-key-cm.yaml
}

test_other_values_are_found() {
    plan_charts
    site odd '' "$OFF"
    expect 1 status odd --plan out
    warns "lacks '/registry/mesh.io/"
    cleanup 1 mesh --cluster odd
    warns '[values-differ]'
    site red "$RED"
    cleanup 1 auth "${RED_SITE[@]}"
    warns "lacks '/registry/secrets/red/auth-'"

    # In a dump this looks like a clean-up. Only git shows that there was none.
    site odd "$OFF"
    expect 3 status odd --plan out
    warns '[values-unchecked]'
    expect 0 status odd --plan out --accept values-unchecked
    expect 1 status odd --plan out --repo repo
    warns '[values-differ]'
    cleanup 1 mesh --cluster odd
    warns '[values-differ]'

    # As for cleanup, a chart that etcd-sync would reject is a finding.
    echo '  sync-regexp-file.txt: "("' >>"$CHART"
    commit repo
    expect 1 status odd --plan out --repo repo
}

test_the_gate_proves_settings_that_no_site_has() {
    plan_charts
    site on
    edit "$CHART" '/^    .registry.namespaces/a\
    {{- if .Values.all }}\
    /registry/\
    {{- end }}'
    commit repo
    cleanup 1 mesh --cluster on
    warns 'all is true'
}

test_a_line_under_another_condition_stays() {
    plan_charts
    site on
    edit "$CHART" 's/if .Values.mesh/if .Values.tenant/'
    commit repo
    cleanup 0 mesh --cluster on
    warns '[line-stays]'
    lacks printed mesh.io
}

test_rollback_puts_the_conditions_back() {
    local product
    plan_charts
    cp "$CHART" original
    site on
    clean mesh --cluster on
    clean auth --cluster on
    site on
    site off "$OFF" "$OFF"
    for product in auth mesh; do
        rollback 0 "$product" --cluster on --cluster off
        sh <printed
        commit repo
    done
    cmp original "$CHART"
    site on
    site off "$OFF" "$OFF"
    rollback 0 mesh --cluster on --cluster off
    prints 'helm uninstall'
    lacks printed 'kubectl -n'
}

test_rollback_takes_each_site_with_its_own_values() {
    plan_charts
    site red "$RED" "$RED"
    clean mesh "${RED_SITE[@]}"
    clean auth "${RED_SITE[@]}"
    site red "$RED" "$RED"
    rollback 0 mesh "${RED_SITE[@]}"
    rollback 0 auth "${RED_SITE[@]}"
}

test_a_printed_default_that_changed_keeps_its_line() {
    plan_charts
    site on
    edit repo/chart/values.yaml s/blue/green/
    commit repo
    cleanup 1 auth --cluster on --strict
    warns "prints '/registry/secrets/green/auth-' now, \
but '/registry/secrets/blue/auth-' in the chart of auth"
    lacks said already-gone
}

test_rollback_names_a_default_that_was_tidied_away() {
    plan_charts
    site on
    clean mesh --cluster on
    clean auth --cluster on
    site on
    edit repo/chart/values.yaml '/^mesh/d; s/blue/green/'
    commit repo
    rollback 1 mesh
    warns 'the default of mesh has changed since the plan'
    rollback 0 mesh --accept default-changed
    rollback 2 auth
    warns 'put the defaults that the lines used back'
}

test_rollback_tells_other_values_from_an_edit() {
    plan_charts
    site red "$RED"
    rollback 1 auth "${RED_SITE[@]}"
    prints 'was rendered with other values than the baseline'
    lacks printed edited
    warns 'so that both have the same values'
}

# later_round SCRIPT: mesh is cleaned up and claims another group, sed edits the chart's defaults,
# and the site "off" shows none of mesh's lines.
later_round() {
    plan_charts
    site on
    clean mesh --cluster on
    site off "$OFF" "$OFF"
    edit repo/chart/values.yaml "$1"
    commit repo
    edit products.yaml 's/mesh.io/mesh.io, later.io/'
}

test_a_later_round_does_not_rewrite_a_default() {
    later_round 's/^mesh: true/mesh: false/'
    plan 2 --cluster off --accept lines-unseen
    warns 'default of .Values.mesh in'
    plan 2 --cluster off --set mesh=true --accept lines-unseen
    warns '[default-changed]'
    has_line $MESH/chart/values.yaml 'mesh: true'
    edit $MESH/chart/values.yaml 's/^mesh: true/mesh: false/'
    plan 0 --cluster off --accept lines-unseen
    has_line $MESH/chart/values.yaml 'mesh: false'
}

test_a_later_round_keeps_the_earlier_conditions() {
    later_round /^mesh/d
    expect 2 migrate --repo repo --products products.yaml -o new --cluster off
    warns 'would lose the conditions'
    plan 1 --cluster off
    warns '[lines-unseen]'
    plan 0 --cluster off --accept lines-unseen
    has_text $MESH/chart/templates/mesh-rules.yaml <<'EOF'
    {{- if .Values.mesh }}
    /registry/mesh.io/
    {{- end }}
    /registry/later.io/
EOF
    has_line $MESH/chart/values.yaml 'mesh: true'
    expect 0 status off --plan out --format json
    prints 'earlier round'
    site on
    site off "$OFF" "$OFF"
    cleanup 0 mesh --cluster on --cluster off
    edit products.yaml 's/ship: helm, //'
    plan 2 --cluster on
    warns "keep 'ship: helm'"
}

test_a_later_round_brings_no_deleted_line_back() {
    plan_charts
    site on
    clean mesh --cluster on
    site on '' /runs/d
    plan 0 --cluster on
    has_text $MESH/chart/templates/mesh-rules.yaml <<'EOF'
    {{- if .Values.mesh }}
    /registry/mesh.io/
EOF
    lacks $MESH/chart/templates/mesh-rules.yaml runs
}

run_tests "$@"
