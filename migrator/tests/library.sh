#!/usr/bin/env bash
# libsyncrules as another project meets it: copied out, built, installed and linked.
source "$(dirname "$0")/lib.bash"
ROOT=$(dirname "$TESTDATA")

test_the_header_builds_alone() {
    write alone.c '#include "syncrules.h"' '#include "syncrules.h"'
    cp "$ROOT/compiler/runtime/syncrules.h" .
    cc -std=c99 -Wall -Wextra -Wpedantic -Werror -c alone.c
}

test_the_folder_builds_alone_with_only_its_own_symbols() {
    local flags
    cp -R "$ROOT/compiler/runtime" copy
    unset MAKEFLAGS DESTDIR
    cmake -S copy -B build -DCMAKE_INSTALL_LIBDIR=lib >said
    cmake --build build >said
    cmake --install build --prefix "$PWD/prefix" >said

    sed -n 's/^SR_API .*\(sr_[a-z_]*\)(.*/\1/p' prefix/include/syncrules.h | sort >declared
    grep -qx sr_should_sync_put declared
    nm -DP --defined-only prefix/lib/libsyncrules.so | cut -d ' ' -f 1 | sort | diff declared -
    nm -gP --defined-only prefix/lib/libsyncrules.a | sed '/:$/d; /^sr_/d' >foreign
    equal "$(cat foreign)" ''

    # Only these two files allocate, so no lookup does.
    nm -AuP prefix/lib/libsyncrules.a | sed -n 's/.*\[\(.*\)\.o\]: [a-z]*alloc .*/\1/p' |
        sort -u >allocating
    equal "$(cat allocating)" $'open.c\nvalidate.c'

    PKG_CONFIG_PATH=prefix/lib/pkgconfig pkg-config --cflags --libs syncrules >options
    read -ra flags <options
    cc "$ROOT/docs/examples/reload.c" -pthread "${flags[@]}"
}

test_the_reload_example_follows_each_new_snapshot() {
    "$ROOT/scripts/reload-test.sh" >printed
    has printed '20 swaps'
}

run_tests "$@"
