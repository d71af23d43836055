#!/bin/sh
# Builds and tests with conda-forge's newest compiler and libraries, in build/newest; then has musl's
# headers judge the program's sources. Arguments are conda specs, such as libgit2=1.8.1.
set -eu
cd "$(dirname "$0")/.."
build=$PWD/build/newest
prefix=$build/env

set -- gcc pkg-config yaml jansson pcre2 libgit2 libsqlite nettle zlib cmocka "$@"
if [ "$(cat "$build/specs" 2>/dev/null)" != "$*" ]; then
    command -v micromamba >/dev/null || { echo "This needs micromamba." >&2; exit 1; }
    echo "Installing from conda-forge into $prefix"
    rm -rf "$build"
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@"
    echo "$*" >"$build/specs"
fi
export PKG_CONFIG_PATH="$prefix/lib/pkgconfig"
echo "gcc $("$prefix/bin/gcc" -dumpfullversion)," \
    "libgit2 $(pkg-config --modversion libgit2), Nettle $(pkg-config --modversion nettle)"
scripts/build.sh "$build" -DSYNCRULES_TESTS=ON -DCMAKE_C_COMPILER="$prefix/bin/gcc" \
    -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS=-O1 -DCMAKE_PREFIX_PATH="$prefix"
ctest --test-dir "$build" --output-on-failure --no-tests=error --parallel "${JOBS:-2}"

echo "musl"
for folder in $(find compiler migrator -name '*.c' ! -path '*/tests/*' | sed 's,/[^/]*$,,' | sort -u); do
    musl-gcc -fsyntax-only -std=c11 -Wall -Werror -D_GNU_SOURCE -DSYNCRULES_VERSION='""' \
        -Icompiler -Imigrator -I"$build/$(echo "$folder" | cut -d/ -f1-2)" -isystem "$prefix/include" "$folder"/*.c
done
echo "POSIX alone"
musl-gcc -fsyntax-only -std=c11 -Wall -Werror -D_POSIX_C_SOURCE=200809L -U__linux__ -Icompiler \
    compiler/base/system.c
