#!/usr/bin/env bash
# Runs the migration guide word for word, on two real API servers. None of its commands may warn.
# shellcheck source=lib/common.sh
source "$(dirname "$0")/lib/common.sh"
# shellcheck source=lib/operator.sh
source "$ROOT/scripts/e2e/lib/operator.sh"
export KUBECONFIG=$WORK/beijing/kubeconfig:$WORK/shanghai/kubeconfig

step "start two sites that run the fleet's chart"
platform=$ROOT/testdata/fleet/platform
for site in beijing shanghai; do
    at_exit "'$ROOT/scripts/e2e/lib/control-plane.sh' stop '$WORK/$site'"
    quietly "$ROOT/scripts/e2e/lib/control-plane.sh" start "$WORK/$site"
    sed -i -E "s/: (test|admin)\\b/: $site/g" "$site/kubeconfig"
    quietly helm --kube-context $site install etcd-sync "$platform/charts/etcd-sync" \
        -n cpaas-system --create-namespace -f "$platform/sites/$site.yaml"
    quietly kubectl --context $site create namespace tekton-pipelines
done

# Stands in for etcd-sync, which is not available.
process_sites() {
    local site
    for site in beijing shanghai; do
        kubectl --context $site get cm -A -o yaml |
            command syncrules compile - -o "$WORK/$site/state" --status-dir "$WORK/$site/patches" |
            sed -n "s/^kubectl /kubectl --context $site /p" | sh -e >/dev/null
    done
}

# A clean-up cannot wait for a day here. A failure before && must end the test too.
syncrules() {
    [ "$1" != cleanup ] || set -- "$@" --stable-for 0
    command syncrules "$@" || die "status $? from syncrules $*"
}

step "follow the guide"
ln -s "$ROOT/testdata" testdata
awk '/^```/ { inside = /sh$/; next } inside && /^dump$/ { print "process_sites" } inside' \
    "$ROOT/docs/migration-guide.md" >guide
export WORK
export -f process_sites syncrules die
bash -euo pipefail guide >said 2>&1 || die "$(tail -n 30 said)"
! grep -E '(^|: )(warning|error):' said || die "a command of the guide has warned"
git -C build/fleet/teams/devops diff main syncrules/refresh | grep -q '^+.*/pipelineruns/'
git -C build/fleet/platform show | grep '^+ */registry/tekton.dev/' >said || die "nothing came back"
for site in beijing shanghai; do
    ! grep -q 'name: devops-rules' "build/fleet/$site.yaml" || die "$site has kept devops' rules"
done

step "follow a cluster from run to run, as the page on snapshots does"
awk '/^```/ { inside = /sh$/; next } inside' "$ROOT/docs/snapshot-format.md" >follow
quietly bash -e follow
