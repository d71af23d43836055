#!/bin/sh
# package.sh FOLDER: writes a release: the .deb and the static program of the build in $BUILD_DIR,
# one more static program for each architecture in $CROSS, the probe with its parts, the source
# archive of HEAD, the licence notices, and the checksums of all these.
set -eu
cd "$(dirname "$0")/../.."
name=$("$BUILD_DIR/bin/syncrules" --version | tr ' ' -)

mkdir -p "$1"
rm -f "$1"/syncrules[-_]* "$1/NOTICES.txt" "$1/SHA256SUMS"
for arch in '' ${CROSS-arm64}; do
    scripts/package/static.sh "$1" "$arch"
done
cp scripts/probe/syncrules-probe* "$1"
scripts/package/notices.sh >"$1/NOTICES.txt"
cpack --config "$BUILD_DIR/CPackConfig.cmake" -B "$1" >"$BUILD_DIR/cpack.log" 2>&1 ||
    { cat "$BUILD_DIR/cpack.log" >&2; exit 1; }
rm -rf "$1/_CPack_Packages"
if [ -e .git ]; then
    git archive --prefix "$name/" --output "$1/$name.tar.gz" HEAD
else
    tar --create --gzip --file "$1/$name.tar.gz" --exclude ./build --transform "s,^\.,$name," .
fi
(cd "$1" && sha256sum syncrules[-_]* NOTICES.txt >SHA256SUMS)
ls -1 "$1"/*.deb "$1"/syncrules-probe* "$1/$name.tar.gz" "$1/NOTICES.txt" "$1/SHA256SUMS"
