#!/usr/bin/env bash
# Holds the charts of `ship: helm` to Helm 3 and Helm 4, in every setting. Needs helm3 and helm4.
# shellcheck source=lib/common.sh
source "$(dirname "$0")/lib/common.sh"
export KUBECONFIG=/dev/null

for version in 3 4; do
    mkdir "helm$version"
    ln -s "$(command -v "helm$version")" "helm$version/helm"
    step "Helm $version: the umbrella, and random charts"
    PATH=$WORK/helm$version:$PATH "$ROOT/scripts/e2e/lib/product_charts.py" umbrella \
        "$ROOT/testdata/charts/umbrella"
    PATH=$WORK/helm$version:$PATH "$ROOT/scripts/e2e/lib/product_charts.py" random "$version"{1..8}
done
