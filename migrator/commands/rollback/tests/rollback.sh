#!/usr/bin/env bash
# The way back: what rollback calls safe, what it holds back, and where the lines return to.
# shellcheck disable=SC2016 # a dollar sign is meant as it stands
source "$(dirname "$0")/../../../tests/rollout.bash"
DELETE='kubectl -n zeta delete configmap zeta-rules --ignore-not-found'

# dry_run: puts the kubectl commands that the printed script would run in the file "due".
dry_run() {
    sh -e >due <<'EOF'
kubectl() { printf '%s\n' "kubectl $*"; }
git() { :; }
. ./printed
EOF
}

# is_due COMMAND...: the printed script runs just these.
is_due() {
    dry_run
    printf '%s\n' "$@" | diff - due
}

nothing_is_due() {
    dry_run
    is_empty due
}

# clean_zeta: its lines leave the chart and the site east. The chart as it was is in "original".
clean_zeta() {
    cp "$CHART" original
    clean zeta --cluster east
    upgrade east
}

# rejected_beta: a stranger on the site west, which may be asked between alpha and the baseline.
rejected_beta() { sed 's/zeta/beta/; s/accepted/rejected/' east/zeta.yaml >west/beta.yaml; }

test_before_a_clean_up_each_way_is_open() {
    start
    rollback 0 zeta --cluster east
    is_due "$DELETE"
    rollback 0 zeta --cluster east --way unlabel
    is_due 'kubectl -n zeta label configmap zeta-rules etcd-sync.cpaas.io/enabled-'
    rollback 0 zeta --cluster east --way restore
    dry_run
    has due '"path":"/data","value":{}}]'
}

test_after_a_clean_up_the_lines_come_back_first() {
    start
    clean_zeta
    cp -R east west
    rollback 0 zeta --cluster east
    nothing_is_due
    has_text printed <<<"#   $DELETE"
    sh printed
    commit repo
    cmp "$CHART" original

    rollback 0 zeta --cluster east
    nothing_is_due
    upgrade east
    rollback 0 zeta --cluster east --cluster west
    nothing_is_due
    prints 'NOT YET: the live baseline of west lacks 3 of the rules'
    upgrade west
    rollback 0 zeta --cluster east --cluster west
    is_due "$DELETE"
}

# unproved PRODUCT REASON: that is why nothing may be done on the site west.
unproved() {
    rollback 1 "$1" --cluster west
    prints "$2"
    lacks printed Proved
    nothing_is_due
}

test_what_is_not_known_is_not_safe() {
    situation 'no site'
    rollback 0 zeta
    prints 'no --cluster was given'
    nothing_is_due

    situation 'no chart'
    expect 0 rollback --plan out --product zeta --cluster east
    prints 'no chart was given'
    nothing_is_due

    situation 'no baseline'
    cp -R east west
    rm west/baseline.yaml
    unproved zeta 'shows no accepted baseline'

    situation 'a rejected stranger'
    cp -R east west
    rejected_beta
    unproved alpha 'is rejected'

    situation 'the product has changed since its status'
    cp -R east west
    edit west/zeta.yaml s/theirs/sr1:0/
    unproved zeta 'is newer than its status'

    situation 'the baseline has changed since its status'
    cp -R east west
    add_metadata west/baseline.yaml 'annotations: {etcd-sync.cpaas.io/status: accepted}'
    edit west/baseline.yaml 's|status: accepted|&, etcd-sync.cpaas.io/observed-hash: "sr1:0"|'
    unproved zeta 'is newer than its status'

    situation 'a clean-up that is not released'
    clean zeta --cluster east
    rollback 0 zeta --cluster east
    prints 'the chart lacks the rules'
    nothing_is_due

    situation 'out of budget'
    clean zeta --cluster east
    rollback 3 alpha --cluster east --budget 1
    nothing_is_due
}

test_an_unknown_layer_blocks_only_where_it_can_matter() {
    start
    cp -R east west
    rejected_beta
    rollback 0 zeta --cluster west
    is_due "$DELETE"
    rollback 0 alpha --cluster west --accept unknown-layer
    dry_run
    has due 'delete configmap alpha-rules'
}

test_a_broken_configmap_goes_only_once_its_version_is_known() {
    start
    expect 0 compile east -o last
    edit east/zeta.yaml s/sync-prefix/sync-start/
    rollback 1 zeta --cluster east
    nothing_is_due
    rollback 0 zeta --cluster east --previous last/snapshot.json
    is_due "$DELETE"
}

# owned_by OWNER SCRIPT: once sed has run the script on west's copy of zeta, it has that owner.
owned_by() {
    rm -rf west
    cp -R east west
    edit west/zeta.yaml "$2"
    rollback 0 zeta --cluster east --cluster west
    prints "DO THIS NOW: zeta/zeta-rules belongs to $1"
    lacks printed 'kubectl -n'
}

test_the_way_back_goes_through_the_owner() {
    start
    owned_by 'the Helm release z' '/^  annotations:/a\    meta.helm.sh/release-name: z'
    owned_by 'the Argo CD application app' \
        '/^  annotations:/a\    argocd.argoproj.io/tracking-id: app:/ConfigMap:zeta/zeta-rules'
    owned_by 'the Flux Kustomization apps' \
        '/^  labels:/a\    kustomize.toolkit.fluxcd.io/name: apps'
    owned_by 'the Argo CD application' \
        '/^metadata:/a\  managedFields: [{manager: argocd-controller}]'
    echo '  sync-equal-file.txt: /new' >>west/zeta.yaml
    rollback 1 zeta --cluster west
    prints 'Revert the edits of zeta/zeta-rules through the Argo CD'
    lacks printed 'kubectl replace'
}

test_each_site_has_its_own_name_for_it() {
    start
    cp -R east west
    edit west/zeta.yaml 's/name: /&prod-/'
    rollback 0 zeta --cluster east --cluster west
    is_due "$DELETE" 'kubectl -n zeta delete configmap prod-zeta-rules --ignore-not-found'
}

test_a_later_rule_is_not_lost_in_silence() {
    start
    echo '  sync-equal-file.txt: /new' >>east/zeta.yaml
    rollback 1 zeta --cluster east
    nothing_is_due
    prints "NOT SAFE, replication depends on it: on east, a put of \"/new\" \
turns from sync, by sync-equal-file.txt /new (zeta/zeta-rules), \
to ignore, by no rule, when zeta/zeta-rules is taken back"
    prints 'kubectl replace -k out/products/zeta'
}

test_a_deletion_that_came_too_early_is_named() {
    start
    clean_zeta
    rm east/zeta.yaml
    rollback 1 zeta --cluster east --format patch
    is_empty printed
    warns '[rules-lost]'
    warns 'turns from ignore, by no rule, to sync'
}

test_a_site_that_cannot_take_the_chart_stops_it() {
    start
    cp -R east west
    rm west/alpha.yaml
    clean alpha --cluster east
    clean_zeta
    rollback 1 zeta --cluster west --format patch
    is_empty printed
    warns 'restoring the baseline would change replication: on west'
}

test_an_earlier_round_is_kept() {
    start
    clean_zeta
    edit "$CHART" "/events/a\\    /registry/zeta.io/it's \"new\"/"
    commit repo
    upgrade east
    plan 0 --with east
    cleanup 1 zeta --cluster east
    warns 'as an earlier round left it'
    apply east zeta
    cleanup 0 zeta --cluster east

    rollback 1 zeta --cluster east --way delete
    nothing_is_due
    rollback 0 zeta --cluster east
    dry_run
    sed '1s/^[^[]*//' due >patch.json
    holds patch.json '.[1].value | length == 3' \
        '.[1].value["ignore-prefix-file.txt"] == "/registry/zeta.io/runs/\n"'
}

# restore_after SCRIPT PRODUCT OPTION...: sed edits the chart as the tag "cleaned" has it, and
# then the product's lines come back.
restore_after() {
    git -C repo reset -q --hard cleaned
    edit "$CHART" "$1"
    commit repo
    rollback 0 "${@:2}" --format patch
    git -C repo apply <printed
}

test_lines_return_among_later_edits() {
    local script scripts=(
        '1i# A new first line'
        '/events/a\    /registry/pods/'
        's/# platform/# the platform team/'
        's|^    /registry/alpha.io/covered/|    {{- if .Values.mesh }}\n&\n    {{- end }}|'
        's/$/\r/'
    )
    start
    clean_zeta
    git -C repo tag cleaned
    for script in "${scripts[@]}"; do
        restore_after "$script" zeta --cluster east
        sed "$script" original | diff - "$CHART"
    done
}

test_lines_return_to_a_file_that_was_reshaped() {
    local script
    start
    git -C repo tag original
    clean alpha --cluster east
    git -C repo tag cleaned
    for script in /ignore-equal/d 's/ignore-equal.txt: |/ignore-equal.txt: ""/' \
        's/^    /      /'; do
        restore_after "$script" alpha
        commit repo
        (cd repo && syncrules diff chart:original:chart chart:HEAD:chart --accept as-rendered) \
            >said 2>&1 || fail "the rules differ after: $script"
    done
}

test_a_chart_that_needs_helm_comes_back_too() {
    small_chart
    upgrade east
    edit "$CHART" 's|/registry/namespaces/|{{ lower "&" }}|'
    roll_out --rendered east/baseline.yaml
    cp "$CHART" original
    clean zeta --cluster east --rendered east/baseline.yaml
    edit east/baseline.yaml /zeta/d
    rollback 0 zeta --cluster east --rendered east/baseline.yaml --branch back
    git -C repo checkout -q back
    cmp "$CHART" original
}

test_a_dump_in_json_comes_back_too() {
    local change options=(--plan out --product zeta --cluster east dump.json)
    start
    rm -r out east/*
    jq --compact-output --join-output . >dump.json <<'EOF'
{"apiVersion": "v1", "kind": "ConfigMap",
 "metadata": {"name": "etcd-sync-ignore-text", "namespace": "cpaas-system"},
 "data": {"sync-prefix-file.txt": "/registry/zeta.io/\n/registry/secrets/\n"}}
EOF
    expect 0 migrate dump.json --products products.yaml -o out
    cp dump.json east/baseline.json
    cp dump.json original.json
    apply east zeta
    for change in '' s/secrets/pods/; do
        expect 0 cleanup "${options[@]}"
        git apply printed
        sed -i "$change" dump.json original.json
        expect 0 rollback "${options[@]}" ${change:+--accept hot-fix}
        sh printed
        cmp dump.json original.json
    done
}

test_a_hot_fix_is_named_before_the_upgrade() {
    start
    clean_zeta
    edit east/baseline.yaml /events/d
    rollback 1 zeta --cluster east
    warns '[hot-fix]'
    nothing_is_due
    rollback 0 zeta --cluster east --accept hot-fix
    prints 'diff --git'
}

test_json_says_what_is_ready() {
    start
    clean_zeta
    rollback 0 zeta --cluster east --format json
    holds printed '.restore.rules | length == 3' '.ways | length == 3' '.ways[0].ready == false'
    jq --join-output .restore.patch printed | git -C repo apply
    commit repo
    upgrade east
    rollback 0 zeta --cluster east --format json
    holds printed '.ways[0].ready == true'
}

run_tests "$@"
