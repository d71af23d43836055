#!/usr/bin/env bash
# What docs/ci.md gives a team that starts from nothing works as it is copied.
source "$(dirname "$0")/lib.bash"
DOCS=$TESTDATA/../docs
EXAMPLE=$DOCS/examples/team

# The team's first pull request. The baseline replicates all Secrets but Helm's.
new_team() {
    cp "$TESTDATA/team/baseline.yaml" .
    commit
    git update-ref refs/remotes/origin/main HEAD
    cp -R "$EXAMPLE/rules" .
}

# run_job FILE: the job's syncrules commands, with what its CI would have set.
run_job() {
    sed -n '/syncrules \(check\|diff\) .*rules/{s/^[^s]*\(entry: \)\?syncrules/syncrules/; /\\$/N; p;}' \
        "$EXAMPLE/$1" >job
    has job 'syncrules check'
    GITHUB_BASE_REF=main GITHUB_STEP_SUMMARY=changes.md CI_MERGE_REQUEST_DIFF_BASE_SHA=main \
        sh -e job >said 2>&1
}

test_each_job_passes_the_example() {
    new_team
    run_job pre-commit-config.yaml
    for job in github-actions.yaml gitlab-ci.yaml; do
        run_job "$job"
        has changes.md /registry/secrets/shop/
        rm changes.md
    done
}

test_each_job_fails_on_an_ignore_line_that_the_baseline_defeats() {
    new_team
    layer shop/shop-rules ignore-prefix: /registry/secrets/shop/ >rules/configmap.yaml
    for job in github-actions.yaml gitlab-ci.yaml pre-commit-config.yaml; do
        ! run_job "$job" || fail "$job has passed"
        says shadowed-rule
    done
}

test_a_moved_ignore_line_passes_before_its_clean_up() {
    baseline sync-equal: /registry/secrets/shop/tls ignore-prefix: /registry/secrets/shop/ >baseline.yaml
    mkdir rules
    layer shop/shop-rules ignore-prefix: /registry/secrets/shop/ >rules/configmap.yaml
    run_job pre-commit-config.yaml
}

test_the_page_shows_those_files() {
    for file in rules/configmap.yaml github-actions.yaml; do
        [[ $(<"$DOCS/ci.md") == *"$(<"$EXAMPLE/$file")"* ]] || fail "ci.md lacks $file"
    done
}

run_tests "$@"
