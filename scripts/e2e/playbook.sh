#!/usr/bin/env bash
# The playbook with all that can go wrong in it, on two sites with different values, each a real etcd
# and API server. After each step, a site's verdicts on real keys and values must be its first ones.
# fleet.sh has the teams' own repositories, and the commands that PR.md prints.
# shellcheck source=lib/common.sh
source "$(dirname "$0")/lib/common.sh"
# shellcheck source=lib/operator.sh
source "$ROOT/scripts/e2e/lib/operator.sh"

lib=$ROOT/scripts/e2e/lib
example=$ROOT/testdata/example
OUT=$WORK/out CHART_REPO=$WORK/repo
chart=$CHART_REPO/charts/etcd-sync
clusters=(--cluster "$WORK/east/cluster.yaml" --cluster "$WORK/west/cluster.yaml")
mkdir east west

# use SITE: kubectl, Helm and the files in the current folder are that site's from now on.
use() {
    cd "$WORK/$1"
    # shellcheck source=/dev/null
    source cluster/env
}

dump() {
    kubectl get cm -A -o yaml --show-managed-fields >cluster.yaml
}

# Under `tomorrow`, the dumps are tomorrow's.
dump_both() {
    local site
    for site in east west; do
        (use $site && dump && touch -d "${DUMPED_AT:-now}" cluster.yaml)
    done
}

# apply PRODUCT...: on this site, if status proves that safe.
apply() {
    local product
    dump
    syncrules status cluster.yaml --plan "$OUT" --repo "$CHART_REPO" "${@/#/--product=}" || return
    for product; do
        kubectl apply -k "$OUT/products/$product" || return
    done
}

# assert_progress STATE: every product must be in that state on both sites.
assert_progress() {
    dump_both
    syncrules status "${clusters[@]}" --plan "$OUT" --repo "$CHART_REPO" --format json >status.json
    [ "$(grep -Eo "\"progress\": ?\"$1\"" status.json | wc -l)" -eq $((2 * ${#products[@]})) ] ||
        die "not every product is $1: $(cat status.json)"
}

# clean_up OPTION...
clean_up() {
    dump_both
    syncrules cleanup --plan "$OUT" --repo "$CHART_REPO" "${clusters[@]}" --strict "$@" \
        >cleanup.patch && git -C "$CHART_REPO" apply <cleanup.patch
}

# way_back PRODUCT [OPTION...]: prints the script.
way_back() {
    dump_both
    syncrules rollback --plan "$OUT" --repo "$CHART_REPO" "${clusters[@]}" --product "$@"
}

# verdicts SNAPSHOT: the action on a PUT and on a DELETE of each key.
verdicts() {
    for events in "$WORK/etcd.json" "$WORK/deletes"; do
        syncrules eval "$events" --snapshot "$1"
    done | cut -s -f 1-3
}

# Leaves the verdicts that are not the first ones in the file "changed". Only east is filled, so
# its keys serve both sites.
compare() {
    process_sources .
    if [ "$PWD" = "$WORK/east" ]; then
        etcdctl get /registry/ --prefix -w json >"$WORK/etcd.json"
        etcdctl get /registry/ --prefix --keys-only |
            sed -n 's/^\/.*/{"event":"delete","key":"&"}/p' >"$WORK/deletes"
    fi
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

day_later=$(($(date +%s) + 25 * 3600))
tomorrow() {
    SOURCE_DATE_EPOCH=$day_later DUMPED_AT=@$day_later "$@"
}

release() {
    git -C "$CHART_REPO" commit -qam "$1"
    for site in west east; do
        use $site
        quietly helm upgrade etcd-sync "$chart" --namespace cpaas-system --values values.yaml
        assert_unchanged
    done
}

step "start two control planes"
for site in east west; do
    at_exit "'$lib/control-plane.sh' stop '$WORK/$site/cluster'"
    quietly "$lib/control-plane.sh" start $site/cluster
done

step "fill one, and install the chart on both"
use east
"$lib/objects.py" definitions "$example/keys.txt" >definitions.json
"$lib/objects.py" contents "$example/keys.txt" >contents.json
quietly kubectl create -f definitions.json
quietly kubectl wait --for condition=Established --timeout 120s crd --all
quietly kubectl create --validate=false -f contents.json
"$ROOT/scripts/example-repo.sh" "$CHART_REPO"
echo '{}' >values.yaml
echo '{mesh: {enabled: false}, extraIgnorePrefixes: [/registry/argoproj.io/appprojects/]}' \
    >../west/values.yaml
for site in east west; do
    use $site
    sed -n 's/^    namespace: \(.*\)/---\n{apiVersion: v1, kind: Namespace, metadata: {name: \1}}/p' \
        "$example/products.yaml" | quietly kubectl apply -f -
    quietly helm install etcd-sync "$chart" --namespace cpaas-system --values values.yaml
    dump
    quietly syncrules compile cluster.yaml -o first
    cp -R first state
    assert_unchanged
done
for action in sync delete ignore; do
    grep -q "^$action" actual || die "no key has the action $action"
done
! cmp -s actual ../east/actual || die "the sites' values make no difference"

step "the checks can fail: a plain split, and a plan that has not seen west"
plan=(syncrules migrate --repo "$CHART_REPO" --products "$example/products.yaml" -o "$OUT"
    --accept 'kvs-guess,as-rendered')
quietly "${plan[@]}"
refused unsafe-apply apply argocd
use east
"$lib/objects.py" split "$OUT/plan.json" argocd >plain.json
quietly kubectl create -f plain.json
compare
grep -q '^> sync.*/registry/secrets/argocd/robot$' changed || die "the split went unnoticed"
echo "   it changes $(wc -l <changed) of $(wc -l <actual) verdicts"
quietly kubectl delete -f plain.json
assert_unchanged

step "plan for both sites"
dump_both
plan+=("${clusters[@]}")
! "${plan[@]}" --assume mesh.enabled=true 2>refusal || die "west contradicts --assume"
grep -qF '[assumption-contradicted]' refusal || die "$(cat refusal)"
quietly "${plan[@]}"
grep -q 'bypass.*appprojects.*west' "$OUT/plan.json" || die "no entry stays for west's line"
mapfile -t products < <(ls "$OUT/products")

step "apply one product, then all ${#products[@]}"
refused not-applied tomorrow clean_up --product argocd
quietly apply argocd
assert_unchanged
quietly apply "${products[@]}"
assert_unchanged
refused not-applied tomorrow clean_up --product argocd

step "apply them on west, tekton under a namePrefix"
use west
cp -R "$OUT/products/tekton" renamed
echo 'namePrefix: west-' >>renamed/kustomization.yaml
quietly kubectl apply -k renamed
process_sources .
mapfile -t others < <(printf '%s\n' "${products[@]}" | grep -vx tekton)
quietly apply "${others[@]}"
assert_unchanged
use east
assert_progress accepted
refused not-stable clean_up --product argocd
SOURCE_DATE_EPOCH=$day_later refused not-stable clean_up --product argocd

step "break a source, and mend it"
quietly kubectl -n tekton-pipelines patch configmap tekton-rules \
    -p '{"data":{"sync-regexp-file.txt":"("}}'
assert_unchanged
quietly kubectl -n tekton-pipelines get configmap tekton-rules -o yaml
grep -q 'status: rejected' "$log" || die "tekton-rules was not marked rejected"
refused source-rejected tomorrow clean_up --product argocd
refused unknown-layer apply tekton
refused unknown-layer way_back tekton
quietly kubectl apply -k "$OUT/products/tekton"
refused not-accepted tomorrow clean_up --product tekton
assert_unchanged

step "delete a source under a finalizer, and restore it from a backup"
olm=(kubectl -n operators)
"${olm[@]}" get configmap olm-rules -o yaml | grep -Ev '^  (uid|resourceVersion):' >backup.yaml
quietly "${olm[@]}" patch configmap olm-rules -p '{"metadata":{"finalizers":["example.com/hold"]}}'
quietly "${olm[@]}" delete configmap olm-rules --wait=false
refused not-accepted tomorrow clean_up --product olm
quietly "${olm[@]}" patch configmap olm-rules --type merge -p '{"metadata":{"finalizers":null}}'
quietly kubectl create -f backup.yaml
refused stale-status tomorrow clean_up --product olm
assert_unchanged

step "clean up one, then the rest at once, and upgrade the chart"
quietly tomorrow clean_up --product argocd
release "Clean up argocd"
quietly tomorrow clean_up --all
release "Clean up the rest"
cmp "$chart/templates/sync-key-cm.yaml" "$OUT/baseline/sync-key-cm.yaml"
assert_progress 'cleaned up'

# roll_back PRODUCT [WAY]: first the chart, and only then the ConfigMaps. One script serves both
# sites.
roll_back() {
    way_back "$1" >back.sh
    ! grep '^kubectl' back.sh || die "$1 would be removed before the baseline has its rules"
    quietly sh back.sh
    release "Put $1 back"
    way_back "$1" ${2:+--way "$2"} >back.sh
    for site in west east; do
        use $site
        quietly sh ../east/back.sh
        assert_unchanged
        syncrules eval "$WORK/etcd.json" --snapshot state/snapshot.bin | cut -f 4 >deciders
        ! grep -Eq "[/-]$1-(rules|override)" deciders || die "$1 still decides on $site"
    done
}

step "undo an edit that stands in the way of a rollback"
quietly "${olm[@]}" patch configmap olm-rules -p '{"data":{"sync-equal-file.txt":"/new"}}'
process_sources .
refused unsafe-rollback way_back olm
quietly eval "$(sed -n 's/^# *\(kubectl replace\)/\1/p' refusal)"
assert_unchanged

step "roll back, in each of the three ways"
roll_back argocd
roll_back tekton unlabel
roll_back monitoring restore

echo "   $comparisons comparisons of $(wc -l <actual) verdicts found no change"
