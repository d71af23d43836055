#!/usr/bin/env bash
# Takes the fleet from one baseline to eleven teams' own releases, and one product back again, on
# two real API servers. Beijing deploys with Helm 3 and Shanghai with Helm 4. Only syncrules edits
# the repositories, apart from one change to the baseline. No command may warn.
# shellcheck source=lib/common.sh
source "$(dirname "$0")/lib/common.sh"
# shellcheck source=lib/operator.sh
source "$ROOT/scripts/e2e/lib/operator.sh"

lib=$ROOT/scripts/e2e/lib
out=$WORK/out
chart=charts/etcd-sync
sites=(beijing shanghai)
declare -A helm_of=([beijing]=helm3 [shanghai]=helm4)
clusters=(--cluster "beijing=$WORK/beijing/dump.yaml" --cluster "shanghai=$WORK/shanghai/dump.yaml")

# healthy COMMAND...: it must succeed without a warning. Its standard output is passed on.
healthy() {
    local said
    said=$(mktemp "$WORK/said.XXXXXX")
    "$@" >"$said.out" 2>"$said" || die "status $? from $*: $(cat "$said" "$said.out")"
    ! grep -E '(^|: )(warning|error):' "$said" "$said.out" >&2 || die "a warning from $*"
    cat "$said.out"
}

# on_site COMMAND...: runs it with the kubectl and the Helm of $site. $here is that site's folder.
on_site() {
    here=$WORK/$site log=$WORK/$site.log
    export PATH=$here/bin:$PATH SITE=$site VALUES=$WORK/fleet/platform/sites/$site.yaml
    # shellcheck source=/dev/null
    [ ! -f "$here/cluster/env" ] || source "$here/cluster/env"
    "$@"
}

# on_sites COMMAND...: on both at once, each in a shell of its own.
on_sites() {
    local site job jobs=() status=0
    for site in "${sites[@]}"; do
        on_site "$@" &
        jobs+=($!)
    done
    for job in "${jobs[@]}"; do
        wait "$job" || status=$?
    done
    [ $status -eq 0 ] || die "failed on a site: $*"
}

start_site() {
    mkdir -p "$here/bin"
    ln -s "$(command -v "${helm_of[$site]}")" "$here/bin/helm"
    quietly "$lib/control-plane.sh" start "$here/cluster"
}

dump() {
    kubectl get cm -A -o yaml --show-managed-fields >"$here/dump.yaml"
}

# Dumps the site once etcd-sync has processed it. Its snapshot must be the one that the repositories
# give, and must act as the chart does that was never split.
assert_in_step() {
    process_sources "$here"
    ! grep warning: "$here/compile.log" || die "a warning from the dump of $site"
    dump
    healthy syncrules compile "site:$site" -o "$here/built" >/dev/null
    cmp "$here/built/snapshot.bin" "$here/state/snapshot.bin"
    cmp "$here/built/snapshot.json" "$here/state/snapshot.json"
    helm template etcd-sync "$WORK/unsplit" -n cpaas-system -f "$VALUES" |
        healthy syncrules diff - "$here/dump.yaml" >/dev/null
}

deploy_baseline() {
    quietly helm upgrade --install etcd-sync $chart -n cpaas-system --create-namespace -f "$VALUES"
}

# Deploys etcd-sync's chart, if the gate finds that it changes nothing.
release_baseline() {
    helm template etcd-sync $chart -n cpaas-system -f "$VALUES" |
        healthy syncrules diff "$here/dump.yaml" --apply - >/dev/null
    deploy_baseline
    assert_in_step
}

# field PRODUCT KEY: from products.yaml.
field() {
    sed -n "/^  $1:/,/^  [^ ]/s/^    $2: //p" products.yaml
}

# deploy PRODUCT...: as each team does on any day.
deploy() {
    local product folder
    for product; do
        folder=$(field "$product" repo)/$(field "$product" deploy)
        if [ -f "$folder/Chart.yaml" ]; then
            quietly helm upgrade --install "$product" "$folder" -n "$(field "$product" namespace)" \
                --create-namespace -f "$VALUES"
        else
            quietly kubectl apply -k "${folder/\{site\}/$site}"
        fi
    done
}

# The gate and the deployment, word for word from each PR.md, in the team's repository.
deploy_as_told() {
    local product
    for product; do
        deploy_commands "$out/products/$product/PR.md" >"$here/deploy.sh"
        grep -q 'syncrules diff .*--apply' "$here/deploy.sh" || die "$product has no gate"
        (cd "../teams/$product" && TMPDIR=$here healthy sh -e "$here/deploy.sh" >/dev/null)
    done
}

# merge BRANCH REPOSITORY...
merge() {
    local repo
    for repo in "${@:2}"; do
        git -C "$repo" merge -q --ff-only "$1"
    done
}

# assert_progress STATE COUNT: the sites are healthy, and have so many products in that state in all.
assert_progress() {
    local report
    report=$(healthy syncrules status "${clusters[@]}" --plan "$out" --strict --format json)
    [ "$(grep -Eo "\"progress\": ?\"$1\"" <<<"$report" | wc -l)" -eq "$2" ] ||
        die "not $2 products are $1: $report"
}

step "start two sites, with the baseline and two teams' earlier releases"
"$ROOT/testdata/fleet/make.sh" fleet
cd fleet/platform
cp -R $chart "$WORK/unsplit"
mapfile -t products < <(ls ../teams)
for site in "${sites[@]}"; do
    at_exit "'$lib/control-plane.sh' stop '$WORK/$site/cluster'"
done
on_sites start_site
on_sites deploy_baseline
on_sites deploy asm capi
on_sites assert_in_step

step "migrate, and merge ${#products[@]} branches"
healthy syncrules migrate --branches "${clusters[@]}" -o "$out" >/dev/null
for product in "${products[@]}"; do
    merge "syncrules/$product" "../teams/$product"
done

step "each team gates and deploys"
on_sites deploy_as_told "${products[@]}"
on_sites assert_in_step
assert_progress accepted 22

step "clean up"
healthy syncrules cleanup --all --plan "$out" "${clusters[@]}" --stable-for 0 --strict \
    --branch clean-up >/dev/null
merge clean-up .
cmp $chart/templates/sync-key-cm.yaml "$out/baseline/sync-key-cm.yaml"
on_sites release_baseline
# Shanghai has asm switched off, so its baseline is the same with those lines and without.
assert_progress 'cleaned up' 21

step "edit the baseline, and refresh"
# A kvs filter holds only in its own layer, so a chart and a kustomization need copies of these.
sed -i '/^  ignore-kvs-file.txt: |$/a\
    /registry/middleware.alauda.io/ site-local\
    /registry/tekton.dev/ site-local' {$chart,"$WORK/unsplit"}/templates/sync-key-cm.yaml
git commit -qam "Keep marked objects on their site"
refresh=(syncrules refresh --from "chart:HEAD~:$chart" --to "chart:HEAD:$chart")
healthy "${refresh[@]}" --branches >/dev/null
merge syncrules/refresh ../teams/{devops,middleware}
healthy "${refresh[@]}" >/dev/null
on_sites deploy devops middleware
on_sites deploy_baseline
on_sites assert_in_step
assert_progress 'cleaned up' 21

step "roll a product back: first into the baseline, then out of its chart"
rollback=(syncrules rollback --plan "$out" --product asm "${clusters[@]}")
healthy "${rollback[@]}" --format json >"$WORK/back.json"
! grep -Eq '"ready": ?true' "$WORK/back.json" || die "asm may go before the baseline has its rules"
healthy "${rollback[@]}" --branch put-back >/dev/null
merge put-back .
on_sites release_baseline
healthy "${rollback[@]}" --format json >"$WORK/back.json"
! grep -Eq '"ready": ?false' "$WORK/back.json" || die "asm may not go: $(cat "$WORK/back.json")"
git -C ../teams/asm revert --no-edit syncrules/asm >/dev/null
on_sites deploy asm
on_sites assert_in_step
! grep -E 'name: asm-(rules|override)' "$WORK"/*/dump.yaml || die "asm's rules are still deployed"
assert_progress 'not applied' 2
