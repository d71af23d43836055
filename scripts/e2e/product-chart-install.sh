#!/usr/bin/env bash
# Installs and upgrades a product's chart on a real API server, with Helm 3 and Helm 4, by the
# commands in its PR.md. After each step the site must act as the unsplit chart does.
# shellcheck source=lib/common.sh
source "$(dirname "$0")/lib/common.sh"
# shellcheck source=lib/operator.sh
source "$ROOT/scripts/e2e/lib/operator.sh"

lib=$ROOT/scripts/e2e/lib
export OUT=$WORK/out
mkdir bin
PATH=$WORK/bin:$PATH

dump() {
    kubectl get cm -A -o yaml --show-managed-fields >cluster.yaml
}

# deploy_baseline CHART PROVIDER
deploy_baseline() {
    quietly helm upgrade --install acp "$1" -n cpaas-system --set "etcd-sync.mesh.provider=$2"
}

deploy_product() {
    quietly helm upgrade --install istio-etcd-sync-rules rules/istio/chart -n istio-system \
        --set "mesh.provider=$1"
}

# deploy_as_told PROVIDER: through the gate.
deploy_as_told() {
    echo "mesh: {provider: $1}" >values.yaml
    VALUES=values.yaml TMPDIR=$WORK sh -ec "$(deploy_commands "$OUT/products/istio/PR.md")"
}

assert_unsplit() {
    dump
    helm template acp umbrella/acp --set "etcd-sync.mesh.provider=$1" >unsplit.yaml
    quietly syncrules diff unsplit.yaml cluster.yaml --reading all
    quietly syncrules status cluster.yaml --plan "$OUT"
}

at_exit "'$lib/control-plane.sh' stop '$WORK/cluster'"
quietly "$lib/control-plane.sh" start cluster
# shellcheck source=/dev/null
source cluster/env
quietly kubectl create namespace cpaas-system
quietly kubectl create namespace istio-system
cp -R "$ROOT/testdata/charts/umbrella" umbrella
ln -s "$OUT/products" rules
sed -i -n '/^products/p; s/istio: {/&ship: helm, /p' umbrella/products.yaml

for version in 3 4; do
    step "Helm $version"
    ln -sf "$(command -v "helm$version")" bin/helm
    quietly syncrules migrate umbrella/acp --products umbrella/products.yaml -o "$OUT"
    rm -rf cleaned && cp -R umbrella/acp cleaned
    cp "$OUT/baseline/sync-key-cm.yaml" cleaned/charts/etcd-sync/templates/

    deploy_baseline umbrella/acp istio
    deploy_product none
    dump
    ! syncrules status cluster.yaml --plan "$OUT" >status.log 2>&1 || die "other values passed"
    grep -qF '[values-differ]' status.log || die "$(cat status.log)"

    quietly deploy_as_told istio
    assert_unsplit istio
    for provider in istio none; do
        deploy_baseline cleaned "$provider"
        deploy_product "$provider"
        assert_unsplit "$provider"
    done
    quietly helm uninstall istio-etcd-sync-rules -n istio-system
    quietly helm uninstall acp -n cpaas-system
done
