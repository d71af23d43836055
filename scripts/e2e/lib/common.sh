# shellcheck shell=bash
# Sourced by each end-to-end test. It sets $ROOT, puts the built syncrules on PATH, and moves to an
# empty folder, $WORK, which is removed at the end.
set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../../.." && pwd)
BUILD_DIR=${BUILD_DIR:-$ROOT/build/release}
PATH=$BUILD_DIR/bin:$PATH
WORK=$(mktemp -d)
cd "$WORK"

exit_commands=()

# at_exit COMMAND: runs shell text when the test ends, however it ends, latest first.
at_exit() {
    exit_commands=("$1" "${exit_commands[@]}")
}

finish() {
    local command
    for command in "${exit_commands[@]}"; do
        eval "$command" || true
    done
    cd / && rm -rf "$WORK"
}
trap finish EXIT
trap 'exit 1' INT TERM

step() {
    echo "-- $*"
}

die() {
    echo "error: $*" >&2
    exit 1
}

# quietly COMMAND...: shows the command's output only if it fails. It stays in the file $log.
log=$WORK/quietly.log
quietly() {
    "$@" >"$log" 2>&1 || { cat "$log" >&2; die "failed: $*"; }
}
