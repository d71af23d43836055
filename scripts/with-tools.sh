#!/bin/sh
# with-tools.sh PROGRAM... -- COMMAND...: runs a command with Kubernetes tools on PATH. Those that
# are missing come from conda-forge, into build/tools. "helm3" and "helm4" are those versions of Helm.
# After --if-possible, the command runs even if they cannot be had.
set -eu
if [ "$1" = --if-possible ]; then
    shift
    programs=
    while [ "$1" != -- ]; do
        programs="$programs $1"
        shift
    done
    shift
    # shellcheck disable=SC2086 # one word a program
    "$0" $programs -- true && exec "$0" $programs -- "$@"
    echo "Going on without them. The tests that need them are skipped." >&2
    exec "$@"
fi
prefix=$(cd "$(dirname "$0")/.." && pwd)/build/tools
PATH=$prefix/bin:$PATH

package_of() {
    case $1 in
    kube-apiserver | kube-controller-manager) echo kubernetes-server ;;
    kubectl) echo kubernetes-client ;;
    helm) echo kubernetes-helm ;;
    etcdctl) echo etcd ;;
    *) echo "$1" ;;
    esac
}

# install FOLDER PACKAGE...
install() {
    folder=$1
    shift
    if ! command -v micromamba >/dev/null; then
        echo "These conda-forge packages are needed: $*" >&2
        echo "Put their programs on PATH, or install micromamba and run this again." >&2
        exit 1
    fi
    echo "Installing from conda-forge into $folder: $*"
    if [ -d "$folder/conda-meta" ]; then verb=install; else verb=create; fi
    micromamba "$verb" --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@"
}

missing=
helms=
while [ "$1" != -- ]; do
    package=$(package_of "$1")
    if ! command -v "$1" >/dev/null; then
        case "$1:$missing " in
        helm[34]:*) helms="$helms $1" ;;
        *" $package "*) ;;
        *) missing="$missing $package" ;;
        esac
    fi
    shift
done
shift

# shellcheck disable=SC2086 # one word a package
[ -z "$missing" ] || install "$prefix" $missing
# Both versions name their program "helm", so each gets a folder of its own.
for name in $helms; do
    install "$prefix-$name" "kubernetes-helm=${name#helm}"
    mkdir -p "$prefix/bin"
    ln -sf "$prefix-$name/bin/helm" "$prefix/bin/$name"
done
exec "$@"
