#!/bin/sh
# e2e.sh [NAME...]: runs scripts/e2e/NAME.sh, or all of them, against the build in $BUILD_DIR.
set -eu
cd "$(dirname "$0")/.."
[ $# -gt 0 ] || set -- scripts/e2e/*.sh

passed=0
failed=0
for each; do
    name=$(basename "$each" .sh)
    echo "== $name"
    if "scripts/e2e/$name.sh" </dev/null; then
        passed=$((passed + 1))
    else
        echo "FAILED: $name"
        failed=$((failed + 1))
    fi
done
echo "$passed passed, $failed failed"
[ "$failed" -eq 0 ]
