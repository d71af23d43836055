# shellcheck shell=bash
# Sourced after common.sh, by tests that act as an operator does: with kubectl, Helm and git.

# Nothing of the user's may steer those, least of all to another cluster.
unset "${!HELM_@}" "${!ETCD@}" "${!KUBE@}" "${!GIT_@}" SOURCE_DATE_EPOCH
export KUBECONFIG=/dev/null HOME=$WORK NO_PROXY=127.0.0.1 no_proxy=127.0.0.1 GIT_CONFIG_NOSYSTEM=1
export XDG_CONFIG_HOME=$WORK/.config XDG_CACHE_HOME=$WORK/.cache XDG_DATA_HOME=$WORK/.data
git config --global user.name e2e
git config --global user.email e2e@example.com

# process_sources FOLDER: stands in for etcd-sync, which is not available. It compiles
# the cluster's sources into FOLDER/state, and annotates those whose result has changed.
process_sources() {
    local command patch previous=()
    [ ! -d "$1/state" ] || previous=(--previous "$1/state/snapshot.json")
    kubectl get cm -A -o yaml >"$1/live.yaml"
    syncrules compile "$1/live.yaml" -o "$1/state" "${previous[@]}" --status-dir "$1/patches" \
        >"$1/patch-commands" 2>"$1/compile.log" || die "$(cat "$1/compile.log")"
    grep '^kubectl' "$1/patch-commands" | while read -r command; do
        patch=${command##* }
        sed -E 's/"(resourceVersion|[^"]*processed-at)": *"[^"]*"//g' "$patch" >"$1/result"
        cmp -s "$1/result" "$patch.last" || quietly eval "$command"
        mv "$1/result" "$patch.last"
    done
}

# deploy_commands FILE: the first shell block of that PR.md, which gates and deploys the product.
deploy_commands() {
    awk '/^```sh$/ { inside = 1; next } inside && /^```/ { exit } inside' "$1"
}
