#!/bin/sh
# with-tools.sh PROGRAM... -- COMMAND...: runs a command with Kubernetes tools on PATH. Those that
# are missing come from conda-forge, into build/tools.
set -eu
prefix=$(cd "$(dirname "$0")/.." && pwd)/build/tools
PATH=$prefix/bin:$PATH

package_of() {
    case $1 in
    kube-apiserver) echo kubernetes-server ;;
    kubectl) echo kubernetes-client ;;
    helm) echo kubernetes-helm ;;
    etcdctl) echo etcd ;;
    *) echo "$1" ;;
    esac
}

missing=
while [ "$1" != -- ]; do
    package=$(package_of "$1")
    case "$missing " in
    *" $package "*) ;;
    *) command -v "$1" >/dev/null || missing="$missing $package" ;;
    esac
    shift
done
shift

if [ -n "$missing" ]; then
    if ! command -v micromamba >/dev/null; then
        echo "These conda-forge packages are needed:$missing" >&2
        echo "Put their programs on PATH, or install micromamba and run this again." >&2
        exit 1
    fi
    echo "Installing from conda-forge into $prefix:$missing"
    if [ -d "$prefix/conda-meta" ]; then verb=install; else verb=create; fi
    # shellcheck disable=SC2086 # one word a package
    micromamba "$verb" --yes --quiet --prefix "$prefix" \
        --override-channels --channel conda-forge $missing
fi
exec "$@"
