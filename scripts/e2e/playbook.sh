#!/usr/bin/env bash
# The whole playbook on two sites with different values, each a real etcd and API server, with the
# commands that PR.md prints. After each step, a site's verdicts on real keys and values must be its
# first ones. etcd-sync is not available, so `syncrules compile` stands in for it.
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

# PR.md dumps one site, and says to add a --cluster for each further one. This does that, to the
# commands that change the chart. Under `tomorrow`, it also makes the dumps tomorrow's.
mkdir bin east west
cat >bin/syncrules <<END
#!/bin/sh
case \$1 in
cleanup | rollback)
    kubectl --kubeconfig ../"\$OTHER_SITE"/cluster/kubeconfig get cm -A -o yaml \\
        --show-managed-fields >other.yaml
    set -- "\$@" --cluster other.yaml
    [ -z "\${DUMPED_AT:-}" ] || touch -d "@\$DUMPED_AT" cluster.yaml other.yaml ;;
esac
exec '$BUILD_DIR/bin/syncrules' "\$@"
END
chmod +x bin/syncrules
PATH=$WORK/bin:$PATH
log=$WORK/quietly.log

# use SITE: kubectl, Helm and the files in the current folder are that site's from now on.
use() {
    cd "$WORK/$1"
    # shellcheck source=/dev/null
    source cluster/env
    export OTHER_SITE=east
    [ "$1" = west ] || OTHER_SITE=west
}

dump() {
    kubectl get cm -A -o yaml --show-managed-fields >cluster.yaml
}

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
    for events in "$WORK/etcd.json" "$WORK/deletes"; do
        syncrules eval "$events" --snapshot "$1"
    done | cut -s -f 1-3
}

# Leaves the verdicts that are not the first ones in the file "changed". Only east is filled, so
# its keys serve both sites.
compare() {
    process
    if [ "$OTHER_SITE" = west ]; then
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
    SOURCE_DATE_EPOCH=$day_later DUMPED_AT=$day_later "$@"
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
    quietly helm install etcd-sync "$chart" --namespace cpaas-system --create-namespace \
        --values values.yaml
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
plan=(syncrules migrate --repo "$CHART_REPO" --products "$example/products.yaml" -o "$OUT")
quietly "${plan[@]}"
refused unsafe-apply follow argocd Apply
use east
"$lib/objects.py" split "$OUT/plan.json" argocd >plain.json
quietly kubectl create -f plain.json
compare
grep -q '^> sync.*/registry/secrets/argocd/robot$' changed || die "the split went unnoticed"
echo "   it changes $(wc -l <changed) of $(wc -l <actual) verdicts"
quietly kubectl delete -f plain.json
assert_unchanged

step "plan for both sites"
for site in west east; do
    use $site
    dump
done
plan+=(--cluster ../east/cluster.yaml --cluster ../west/cluster.yaml)
! "${plan[@]}" --assume mesh.enabled=true 2>refusal || die "west contradicts --assume"
grep -qF '[assumption-contradicted]' refusal || die "$(cat refusal)"
quietly "${plan[@]}"
grep -q 'bypass.*appprojects.*west' "$OUT/plan.json" || die "no entry stays for west's line"
mapfile -t products < <(ls "$OUT/products")

step "apply and verify ${#products[@]} products"
refused not-applied tomorrow follow argocd "Clean up"
for product in "${products[@]}"; do
    quietly follow "$product" Apply
    assert_unchanged
    quietly follow "$product" Verify
    grep -Eq "^ *$product +accepted" "$log" || die "$product: $(cat "$log")"
    kustomize build "$OUT/products/$product" >built.yaml
    quietly syncrules diff built.yaml "$OUT/products/$product/configmap.yaml"
done
refused not-applied tomorrow follow argocd "Clean up"

step "apply them on west, tekton under a namePrefix"
use west
cp -R "$OUT/products/tekton" renamed
echo 'namePrefix: west-' >>renamed/kustomization.yaml
quietly kubectl create namespace tekton-pipelines
quietly kubectl apply -k renamed
process
for product in "${products[@]}"; do
    [ "$product" = tekton ] || quietly follow "$product" Apply
done
assert_unchanged
dump
use east
quietly syncrules status cluster.yaml ../west/cluster.yaml --plan "$OUT"
[ "$(grep -Ec ' accepted +accepted$' "$log")" -eq ${#products[@]} ] || die "$(cat "$log")"
refused not-stable follow argocd "Clean up"
SOURCE_DATE_EPOCH=$day_later refused not-stable follow argocd "Clean up"

step "break a source, and mend it"
quietly kubectl -n tekton-pipelines patch configmap tekton-rules \
    -p '{"data":{"sync-regexp-file.txt":"("}}'
assert_unchanged
quietly kubectl -n tekton-pipelines get configmap tekton-rules -o yaml
grep -q 'status: rejected' "$log" || die "tekton-rules was not marked rejected"
refused source-rejected tomorrow follow argocd "Clean up"
refused unknown-layer follow tekton Apply
refused unknown-layer follow tekton "Roll back"
quietly kubectl apply -k "$OUT/products/tekton"
refused not-accepted tomorrow follow tekton "Clean up"
assert_unchanged

step "delete a source under a finalizer, and restore it from a backup"
olm=(kubectl -n operators)
"${olm[@]}" get configmap olm-rules -o yaml | grep -Ev '^  (uid|resourceVersion):' >backup.yaml
quietly "${olm[@]}" patch configmap olm-rules -p '{"metadata":{"finalizers":["example.com/hold"]}}'
quietly "${olm[@]}" delete configmap olm-rules --wait=false
refused not-accepted tomorrow follow olm "Clean up"
quietly "${olm[@]}" patch configmap olm-rules --type merge -p '{"metadata":{"finalizers":null}}'
quietly kubectl create -f backup.yaml
refused stale-status tomorrow follow olm "Clean up"
assert_unchanged

step "clean up one, then the rest at once, and upgrade the chart"
quietly tomorrow follow argocd "Clean up"
! grep warning "$log" || die "the clean-up of argocd warned"
release "Clean up argocd"
dump
quietly tomorrow sh -c 'syncrules cleanup "$@" >cleanup.patch' - --plan "$OUT" --strict \
    --repo "$CHART_REPO" --cluster cluster.yaml "${products[@]/#/--product=}"
git -C "$CHART_REPO" apply <cleanup.patch
release "Clean up the rest"
cmp "$chart/templates/sync-key-cm.yaml" "$OUT/baseline/sync-key-cm.yaml"
quietly follow argocd Verify
[ "$(grep -c 'cleaned up' "$log")" -eq ${#products[@]} ] || die "$(cat "$log")"

# roll_back PRODUCT [WAY]: first the chart, and only then the ConfigMaps. One script serves both
# sites.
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
process
quietly follow olm Verify
refused unsafe-rollback follow olm "Roll back"
quietly eval "$(sed -n 's/^# *\(kubectl replace\)/\1/p' refusal)"
assert_unchanged

step "roll back, in each of the three ways"
roll_back argocd
roll_back tekton unlabel
roll_back monitoring restore

echo "   $comparisons comparisons of $(wc -l <actual) verdicts found no change"
