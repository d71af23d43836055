#!/bin/sh
# Runs every linter, and fails at the end if any did. clang-tidy reads the build in $BUILD_DIR.
set -u
cd "$(dirname "$0")/.." || exit
failed=

# check PATTERN COMMAND...: runs the command on the source files whose names fit the pattern.
check() {
    pattern=$1
    shift
    echo "== $1 ($pattern)"
    find compiler migrator scripts docs -type f -name "$pattern" -print0 | xargs -0 -r "$@" ||
        failed="$failed $1"
}

tidy() {
    echo "== clang-tidy (*.c)"
    # Even with --quiet it counts the warnings that it hid, so only a failure's output is shown.
    # shellcheck disable=SC2016 # the inner shell expands these
    find compiler migrator scripts docs -type f -name '*.c' -print0 |
        xargs -0 -n 1 -P "${JOBS:-2}" sh -c \
            'out=$("$0" "$@" 2>&1) || { printf "%s\n" "$out"; exit 1; }' \
            clang-tidy --quiet -p "${BUILD_DIR:-build/release}" \
            --extra-arg="-I$PWD/compiler" --extra-arg="-I$PWD/compiler/runtime" ||
        failed="$failed clang-tidy"
}

check '*.[ch]' clang-format --dry-run -Werror
check '*.[ch]' scripts/check_layers.py
check '*.*sh' shellcheck --external-sources --source-path=SCRIPTDIR .ci/run \
    scripts/probe/syncrules-probe
check '*.py' flake8 --max-line-length 100
check '*.py' mypy --strict --cache-dir build/mypy
tidy

[ -z "$failed" ] || { echo "lint failed:$failed" >&2; exit 1; }
echo "lint passed"
