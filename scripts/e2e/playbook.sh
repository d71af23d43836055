#!/usr/bin/env bash
# The whole playbook on a real etcd and API server, with the commands that PR.md prints. After each
# step, the verdicts on etcd's keys and values must be the first ones. etcd-sync is not available,
# so `syncrules compile` stands in for it.
# shellcheck source=lib/common.sh
source "$(dirname "$0")/lib/common.sh"

lib=$ROOT/scripts/e2e/lib
example=$ROOT/testdata/example
export OUT=$WORK/out CHART_REPO=$WORK/repo
chart=$CHART_REPO/charts/etcd-sync

# Nothing of the user's may steer kubectl, Helm or git, least of all to another cluster.
unset "${!HELM_@}" "${!ETCD@}" "${!KUBE@}" "${!GIT_@}" SOURCE_DATE_EPOCH
export HOME=$WORK NO_PROXY=127.0.0.1 no_proxy=127.0.0.1 GIT_CONFIG_NOSYSTEM=1
export XDG_CONFIG_HOME=$WORK/.config XDG_CACHE_HOME=$WORK/.cache XDG_DATA_HOME=$WORK/.data
git config --global user.name e2e
git config --global user.email e2e@example.com

# pr_commands PRODUCT HEADING: the shell blocks under that heading of the product's PR.md.
pr_commands() {
    awk -v heading="$2" '
        /^```/ { in_block = ($0 == "```sh"); next }
        !in_block && /^#+ / { wanted = (substr($0, index($0, " ") + 1) == heading) }
        in_block && wanted { print; found = 1 }
        END { exit !found }' "$OUT/products/$1/PR.md"
}

# follow PRODUCT HEADING: runs them word for word.
follow() {
    { pr_commands "$1" Commands && pr_commands "$1" "$2"; } >commands.sh ||
        die "the PR.md of $1 has no commands under '$2'"
    sh -e commands.sh
}

# What etcd-sync does: compile the sources, and annotate those whose result has changed.
process() {
    local command patch
    kubectl get cm -A -o yaml >live.yaml
    syncrules compile live.yaml -o state --previous state/snapshot.json --status-dir patches \
        >patch-commands 2>compile.log || die "$(cat compile.log)"
    grep '^kubectl' patch-commands | while read -r command; do
        patch=${command##* }
        sed -E 's/"(resourceVersion|[^"]*processed-at)": *"[^"]*"//g' "$patch" >result
        cmp -s result "$patch.last" || quietly eval "$command"
        mv result "$patch.last"
    done
}

# verdicts SNAPSHOT: the action on a PUT and on a DELETE of each key.
verdicts() {
    { syncrules eval etcd.json --snapshot "$1" && syncrules eval deletes --snapshot "$1"; } |
        cut -s -f 1-3
}

# Leaves the verdicts that are not the first ones in the file "changed".
compare() {
    process
    etcdctl get /registry/ --prefix -w json >etcd.json
    etcdctl get /registry/ --prefix --keys-only |
        sed -n 's/^\/.*/{"event":"delete","key":"&"}/p' >deletes
    verdicts first/snapshot.bin >expected
    verdicts state/snapshot.bin >actual
    diff expected actual | grep '^>' >changed || true
}

comparisons=0
assert_unchanged() {
    compare
    cmp -s expected actual || die "verdicts have changed: $(head -n 5 changed)"
    quietly syncrules diff first/snapshot.json state/snapshot.json --reading all
    comparisons=$((comparisons + 1))
}

# refused CODE COMMAND...: it must end with status 1, for that reason.
refused() {
    local status=0
    "${@:2}" >refusal 2>&1 || status=$?
    { [ $status -eq 1 ] && grep -qF "[$1]" refusal; } ||
        die "status $status, not a refusal for $1: ${*:2}: $(cat refusal)"
}

tomorrow() {
    SOURCE_DATE_EPOCH=$(($(date +%s) + 25 * 3600)) "$@"
}

release() {
    git -C "$CHART_REPO" commit -qam "$1"
    quietly helm upgrade etcd-sync "$chart" --namespace cpaas-system
    assert_unchanged
}

step "start a control plane"
at_exit "'$lib/control-plane.sh' stop '$WORK/cluster'"
quietly "$lib/control-plane.sh" start cluster
# shellcheck source=/dev/null
source cluster/env

step "fill it, and install the chart"
"$lib/objects.py" definitions "$example/keys.txt" >definitions.json
"$lib/objects.py" contents "$example/keys.txt" >contents.json
quietly kubectl create -f definitions.json
quietly kubectl wait --for condition=Established --timeout 120s crd --all
quietly kubectl create --validate=false -f contents.json
"$ROOT/scripts/example-repo.sh" "$CHART_REPO"
quietly helm install etcd-sync "$chart" --namespace cpaas-system
kubectl get cm -A -o yaml >live.yaml
quietly syncrules compile live.yaml -o first
cp -R first state
assert_unchanged
for action in sync delete ignore; do
    grep -q "^$action" actual || die "no key has the action $action"
done
quietly syncrules migrate --repo "$CHART_REPO" --products "$example/products.yaml" -o "$OUT"
mapfile -t products < <(ls "$OUT/products")

step "the check can fail: a plain split of argocd"
"$lib/objects.py" split "$OUT/plan.json" argocd >plain.json
quietly kubectl create -f plain.json
compare
grep -q '^> sync.*/registry/secrets/argocd/robot$' changed || die "the split went unnoticed"
echo "   it changes $(wc -l <changed) of $(wc -l <actual) verdicts"
quietly kubectl delete -f plain.json
assert_unchanged

step "apply and verify ${#products[@]} products"
refused not-applied tomorrow follow argocd "Clean up"
for product in "${products[@]}"; do
    quietly follow "$product" Apply
    assert_unchanged
    quietly follow "$product" Verify
    grep -Eq "^ *$product +accepted" quietly.log || die "$product: $(cat quietly.log)"
    kustomize build "$OUT/products/$product" >built.yaml
    quietly syncrules diff built.yaml "$OUT/products/$product/configmap.yaml"
done
refused not-stable follow argocd "Clean up"

step "break a source, and mend it"
quietly kubectl -n tekton-pipelines patch configmap tekton-rules \
    -p '{"data":{"sync-regexp-file.txt":"("}}'
assert_unchanged
quietly kubectl -n tekton-pipelines get configmap tekton-rules -o yaml
grep -q 'status: rejected' quietly.log || die "tekton-rules was not marked rejected"
refused source-rejected tomorrow follow argocd "Clean up"
quietly follow tekton Apply
refused not-accepted tomorrow follow tekton "Clean up"
assert_unchanged

step "clean up each, and upgrade the chart"
for product in "${products[@]}"; do
    quietly tomorrow follow "$product" "Clean up"
    ! grep warning quietly.log || die "the clean-up of $product warned"
    release "Clean up $product"
done
cmp "$chart/templates/sync-key-cm.yaml" "$OUT/baseline/sync-key-cm.yaml"
quietly follow argocd Verify
[ "$(grep -c 'cleaned up' quietly.log)" -eq ${#products[@]} ] || die "$(cat quietly.log)"

# roll_back PRODUCT [WAY]: first the chart, and only then the ConfigMaps.
roll_back() {
    follow "$1" "Roll back" >back.sh
    ! grep '^kubectl' back.sh || die "$1 would be removed before the baseline has its rules"
    quietly sh back.sh
    release "Put $1 back"
    follow "$1" "Roll back" >back.sh
    if [ $# -gt 1 ]; then
        syncrules rollback --plan "$OUT" --product "$1" --repo "$CHART_REPO" \
            --cluster cluster.yaml --way "$2" >back.sh
    fi
    quietly sh back.sh
    assert_unchanged
    syncrules eval etcd.json --snapshot state/snapshot.bin | cut -f 4 >deciders
    ! grep -Eq "/$1-(rules|override)" deciders || die "$1 still decides"
}

step "undo an edit that stands in the way of a rollback"
quietly kubectl -n operators patch configmap olm-rules -p '{"data":{"sync-equal-file.txt":"/new"}}'
process
refused unsafe-rollback follow olm "Roll back"
quietly eval "$(sed -n 's/^# *\(kubectl replace\)/\1/p' refusal)"
assert_unchanged

step "roll back, in each of the three ways"
roll_back tekton
roll_back argocd unlabel
roll_back monitoring restore

echo "   $comparisons comparisons of $(wc -l <actual) verdicts found no change"
