#!/bin/sh
# build.sh FOLDER [CMAKE-OPTION...]: configures, and builds $BUILD_TARGET or everything; without
# tests unless an option asks. It shows how far it is, and FOLDER/build.log only if it fails.
set -eu
source_dir=$(dirname "$0")/..
folder=$1
shift

# A terminal has one line that counts up; a CI log gets a line for each quarter.
show_progress() {
    title="Building in ${folder#"$PWD"/}:"
    quarter=
    while IFS= read -r line; do
        case $line in
        \[100%\]*) continue ;;
        \[*%\]*) percent=${line%%\%*} percent=$((${percent#?})) ;;
        *) continue ;;
        esac
        if [ -t 1 ]; then
            printf '%s %d%%\r' "$title" "$percent"
        elif [ "$quarter" != $((percent / 25)) ]; then
            echo "$title $percent%"
        fi
        quarter=$((percent / 25))
    done
    if [ -n "$quarter" ] && [ -e "$folder/build.ok" ]; then echo "$title done"; fi
}

# The make that CMake runs is not a part of the one that ran us.
unset MAKEFLAGS MAKELEVEL MFLAGS
mkdir -p "$folder"
cmake -S "$source_dir" -B "$folder" -DCMAKE_TARGET_MESSAGES=OFF -DSYNCRULES_TESTS=OFF \
    -DSYNCRULES_WERROR="${WERROR:-OFF}" "$@" >"$folder/configure.log" ||
    { cat "$folder/configure.log" >&2; exit 1; }

# A pipe hides the status of all but its last command.
rm -f "$folder/build.ok"
{ cmake --build "$folder" --target "${BUILD_TARGET:-all}" --parallel "${JOBS:-2}" &&
    : >"$folder/build.ok"; } 2>&1 |
    tee "$folder/build.log" | show_progress
if [ ! -e "$folder/build.ok" ]; then
    grep -v '^\[ *[0-9]*%\]' "$folder/build.log" >&2
    exit 1
fi
