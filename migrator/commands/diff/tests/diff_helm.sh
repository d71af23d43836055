#!/usr/bin/env bash
# syncrules diff on a product's folder that has a chart, which takes Helm.
source "$(dirname "$0")/../../../tests/manifests.bash"
needs helm

test_an_edit_to_a_products_chart_alone_is_never_the_same() {
    mkdir -p rules/a/chart/templates
    cp "$TESTDATA/team/rules/tekton.yaml" rules/a/configmap.yaml
    cp rules/a/configmap.yaml rules/a/chart/templates/a.yaml
    write rules/a/chart/Chart.yaml '{apiVersion: v2, name: a, version: 1.0.0}'
    commit
    sed -i s/1.0.0/2.0.0/ rules/a/chart/Chart.yaml
    expect 0 diff git:HEAD:rules ./rules/
    sed -i s/tekton.dev/other.dev/ rules/a/chart/templates/a.yaml
    expect 1 diff git:HEAD:rules ./rules/
    prints other.dev
}

run_tests "$@"
