#!/usr/bin/env bash
# What each release wrote for one small baseline still serves the commands that read it.
source "$(dirname "$0")/rollout.bash"
FORMATS=$TESTDATA/formats

test_a_guard_is_known_for_one_in_each_version_of_its_annotation() {
    local version
    sed s/service-account-token/other/ "$FORMATS/baseline.yaml" >edited.yaml
    for version in v1 v2; do
        cp "$FORMATS/$version/configmap.yaml" rules.yaml
        expect 0 check rules.yaml "$FORMATS/baseline.yaml"
        lacks said '[stale-guard]'
        expect 1 check rules.yaml edited.yaml
        warns '[stale-guard]'
    done
}

test_the_tests_of_version_1_pass() {
    cp -R "$FORMATS"/* .
    expect 0 test v1/tests.yaml --rules v1/configmap.yaml --rules baseline.yaml
    prints '2 passed, 0 failed'
}

test_a_staging_database_of_each_version_gives_its_plan() {
    local version
    cp -R "$FORMATS"/* .
    for version in v2 v3 v4; do
        expect 0 status baseline.yaml "$version/configmap.yaml" --plan "$version" --format json
        holds printed '.products[0].name == "argocd"' '.products[0].progress == "applied"'
    done
}

run_tests "$@"
