#!/usr/bin/env bash
# The commands of the README and the guides run as they are printed. Those that need a cluster are
# run by scripts/e2e/guide.sh.
# shellcheck disable=SC2016 # backticks are Markdown's
source "$(dirname "$0")/lib.bash"
needs helm
command -v kubectl >/dev/null || needs kustomize
DOCS=$TESTDATA/../docs

# blocks PAGE [PATTERN]: its shell commands, without the blocks that match the pattern.
blocks() {
    awk -v skip="${2:-^$}" '
        /^```/ { if (inside && block !~ skip) printf "%s", block; inside = /sh$/; block = ""; next }
        { block = block $0 "\n" }' "$DOCS/$1"
}

test_the_guide_and_the_readme_run_on_the_fleet() {
    local command status
    ln -s "$TESTDATA" testdata
    blocks migration-guide.md dump >guide
    bash -e guide >said 2>&1 || fail "the guide has failed"
    lacks said warning:
    says "in 19 layers"

    cd build/fleet/platform
    helm template etcd-sync charts/etcd-sync -n cpaas-system -f sites/beijing.yaml >../beijing.yaml
    cp "$TESTDATA"/backups/*.db .
    grep -oP '`syncrules \K[^`]+' "$DOCS/../README.md" >commands
    has commands compile
    while read -ra command; do
        [ "${command[0]}" = audit ] && status=1 || status=0 # those backups have orphans
        expect "$status" "${command[@]}" </dev/null
    done <commands
}

test_the_chinese_guide_has_the_same_commands() {
    equal "$(blocks migration-guide.zh.md | sed 's/ --lang zh//')" "$(blocks migration-guide.md)"
}

run_tests "$@"
