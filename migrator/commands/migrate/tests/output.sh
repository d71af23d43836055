#!/usr/bin/env bash
# What migrate leaves behind: OUT, after faults too, and branches.
# shellcheck disable=SC2016 # backticks are Markdown's
source "$(dirname "$0")/../../../tests/rollout.bash"

# two_repos: "repo" has the chart and takes tekton's rules, and "argo" takes argo's.
two_repos() {
    mkdir -p repo/chart/templates
    cat >"$CHART" <<'EOF'
apiVersion: v1
kind: ConfigMap
metadata: {name: etcd-sync-ignore-text, namespace: kube-system}
data:
  ignore-prefix-file.txt: |
    /registry/secrets/tekton/
  sync-prefix-file.txt: |
    /registry/secrets/
    /registry/argo.io/
EOF
    cat >products.yaml <<'EOF'
products:
  argo: {namespace: argo, groups: [argo.io], repo: argo, path: deploy/dr}
  tekton: {namespace: tekton, namespaces: [tekton]}
EOF
    commit repo
    git init -q -b main argo
    git -C argo commit -q --allow-empty -m first
}

# checksums: of the files in "out", and then the name of any temporary folder beside it.
checksums() {
    find out -type f | sort | xargs cksum
    find . -maxdepth 1 -name '.out*'
}

test_branches_hold_the_manifests_of_out() {
    local file
    two_repos
    plan 0 --branches
    prints 'syncrules/tekton in repo: created'
    for file in configmap.yaml kustomization.yaml tests.yaml; do
        git -C repo show "syncrules/tekton:rules/tekton/$file" | cmp - "out/products/tekton/$file"
        git -C argo show "syncrules/argo:deploy/dr/$file" | cmp - "out/products/argo/$file"
    done
    git -C repo status --short >changes
    is_empty changes
    equal "$(git -C repo branch)" $'* main\n  syncrules/tekton'
    equal "$(git -C repo log -1 --format=%an syncrules/tekton)" tester
    plan 0 --branches
    prints 'already up to date'
}

test_a_taken_branch_name_stops_everything() {
    two_repos
    git -C repo branch syncrules/tekton/old
    plan 2 --branches
    warns '[branch-exists]'
    [ ! -e out ]
    equal "$(git -C argo branch)" '* main'
}

test_a_commit_needs_no_configured_author() {
    two_repos
    unset GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL GIT_COMMITTER_NAME GIT_COMMITTER_EMAIL
    git -C argo config user.name 'Argo team'
    plan 0 --branches
    equal "$(git -C argo log -1 --format=%an syncrules/argo)" 'Argo team'
    git -C repo fsck --strict
}

# pull_request_runs BASELINE: runs every command of tekton's PR.md, against a cluster that accepted
# its ConfigMaps long ago.
pull_request_runs() {
    cp "$1" dump
    { cat "$1" && accepted <out/products/tekton/configmap.yaml; } >live
    mkdir rules
    cp -R out/products/tekton rules
    cat >commands <<'EOF'
kubectl() {
    case $1$2 in
    getcm) cat dump ;;
    kustomize*) cat "$2/configmap.yaml" ;;
    apply-k) cp live dump ;;
    esac
}
EOF
    sed -n '/^```sh$/,/^```$/p' out/products/tekton/PR.md | grep -v '^```' >>commands
    sh -e commands >printed 2>said || fail 'a command of PR.md has failed'
    cmp live dump
    prints tekton/tekton-override
    lacks said error
}

test_a_pull_request_runs_word_for_word() {
    two_repos
    plan 0
    pull_request_runs "$CHART"
}

test_so_does_one_for_a_plain_file() {
    two_repos
    cp "$CHART" plain.yaml
    expect 0 migrate plain.yaml --products products.yaml -o out
    pull_request_runs plain.yaml
}

test_the_bytes_do_not_depend_on_where_it_runs() {
    two_repos
    plan 0
    mkdir elsewhere
    cp -R repo products.yaml elsewhere
    cd elsewhere || return
    TZ=Asia/Shanghai expect 0 migrate --repo repo --products products.yaml -o other
    diff -r ../out other
}

test_a_full_disk_keeps_the_old_output() {
    two_repos
    plan 0
    checksums >before
    (
        ulimit -f 4 # KiB
        plan 2 --only argo
    )
    warns '[write-failed]'
    is_empty printed
    checksums | diff before -
}

test_a_closed_pipe_fails_with_the_output_whole() {
    local status=0
    two_repos
    plan 0
    checksums >whole
    rm -r out
    mkfifo pipe
    exec 3<>pipe # a reader, just until the writer has opened its end
    exec 4>pipe 3<&-
    syncrules migrate --repo repo --products products.yaml -o out >&4 2>said || status=$?
    equal "$status" 2
    checksums | diff whole -
}

test_the_summary_says_when_one_product_is_written() {
    two_repos
    plan 0 --only argo
    prints 'Only argo is written'
}

run_tests "$@"
