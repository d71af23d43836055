#!/bin/sh
# sysroot.sh ARCH FOLDER: unpacks Debian's libraries for another architecture in FOLDER, unless they
# are there. Installing them instead would need root, and would remove this machine's libgit2-dev.
set -eu
packages=$("$(dirname "$0")/../setup.sh" --libraries)
[ "$(cat "$2/packages" 2>/dev/null)" != "$packages" ] || exit 0

echo "Fetching Debian's $1 libraries"
rm -rf "$2"
mkdir -p "$2/apt/lists/partial" "$2/apt/archives/partial"
apt=$(cd "$2/apt" && pwd)
: >"$apt/status"
set -- "$2" -qq -o APT::Architecture="$1" -o APT::Architectures="$1" -o Dir::State="$apt" \
    -o Dir::State::status="$apt/status" -o Dir::Cache="$apt" -o APT::Sandbox::User="$(id -un)"
folder=$1
shift
apt-get "$@" update || echo "apt-get update failed; trying with the package lists that it got." >&2
# shellcheck disable=SC2086 # one word a package
apt-get "$@" install --yes --download-only --no-install-recommends $packages >/dev/null
for deb in "$apt"/archives/*.deb; do
    dpkg-deb --extract "$deb" "$folder"
done
rm -rf "$apt"
echo "$packages" >"$folder/packages"
