#!/bin/sh
# static.sh FOLDER [ARCH]: writes FOLDER/syncrules-linux-ARCH, a program that needs no other file.
# ARCH is this machine's, whose objects are those of $BUILD_DIR; or else arm64 or amd64.
set -eu
cd "$(dirname "$0")/../.."
own=$(uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/')
arch=${2:-$own}
export BUILD_TARGET=syncrules_static

if [ "$arch" = "$own" ]; then
    build=$BUILD_DIR
    scripts/build.sh "$build"
else
    build=$PWD/build/$arch
    processor=$(echo "$arch" | sed 's/amd64/x86_64/; s/arm64/aarch64/')
    root=$build/sysroot
    scripts/package/sysroot.sh "$arch" "$root"
    PKG_CONFIG_PATH='' PKG_CONFIG_SYSROOT_DIR=$root \
        PKG_CONFIG_LIBDIR=$root/usr/lib/$processor-linux-gnu/pkgconfig:$root/usr/share/pkgconfig \
        scripts/build.sh "$build" -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS=-O2 \
        -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR="$processor" \
        -DCMAKE_C_COMPILER="$processor-linux-gnu-gcc" -DCMAKE_SYSROOT="$root"
fi
mkdir -p "$1"
install "$build/bin/syncrules_static" "$1/syncrules-linux-$arch"
echo "$1/syncrules-linux-$arch"
