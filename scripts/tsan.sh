#!/bin/sh
# Runs all that uses threads under ThreadSanitizer: the reload example, and the reading of a
# backup.
set -eu
cd "$(dirname "$0")/.."
export TSAN_OPTIONS=halt_on_error=1
BUILD_TARGET=syncrules_cli scripts/build.sh build/tsan -DSYNCRULES_SANITIZE=thread \
    -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS='-O1 -g'
PATH=$PWD/build/tsan/bin:$PATH
scripts/reload-test.sh -O1 -fsanitize=thread

syncrules eval testdata/backups/primary.db --rules testdata/backups/rules.yaml --summary >/dev/null
