#!/bin/sh
# build.sh FOLDER [CMAKE-OPTION...]: configures and builds, without tests unless an option asks.
set -eu
source_dir=$(dirname "$0")/..
folder=$1
shift

# The make that CMake runs is not a part of the one that ran us.
unset MAKEFLAGS MAKELEVEL MFLAGS
mkdir -p "$folder"
cmake -S "$source_dir" -B "$folder" -DCMAKE_TARGET_MESSAGES=OFF -DSYNCRULES_TESTS=OFF \
    -DSYNCRULES_WERROR="${WERROR:-OFF}" "$@" >"$folder/configure.log" ||
    { cat "$folder/configure.log" >&2; exit 1; }
cmake --build "$folder" --parallel "${JOBS:-2}"
