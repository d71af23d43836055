#!/bin/sh
# Runs the reload example under ThreadSanitizer. Needs `make` to have been run.
set -eu
scripts=$(cd "$(dirname "$0")" && pwd)
PATH=${BUILD_DIR:-$scripts/../build/release}/bin:$PATH
export TSAN_OPTIONS=halt_on_error=1
exec "$scripts/reload-test.sh" -O1 -fsanitize=thread
