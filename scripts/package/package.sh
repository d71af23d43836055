#!/bin/sh
# package.sh FOLDER: writes the .deb of the build in $BUILD_DIR, and the source archive of HEAD.
set -eu
cd "$(dirname "$0")/../.."
name=$("$BUILD_DIR/bin/syncrules" --version | tr ' ' -)

mkdir -p "$1"
cpack --config "$BUILD_DIR/CPackConfig.cmake" -B "$1"
rm -rf "$1/_CPack_Packages"
if [ -e .git ]; then
    git archive --prefix "$name/" --output "$1/$name.tar.gz" HEAD
else
    tar --create --gzip --file "$1/$name.tar.gz" --exclude ./build --transform "s,^\.,$name," .
fi
ls -1 "$1"/*.deb "$1/$name.tar.gz"
