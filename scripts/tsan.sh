#!/bin/sh
# Runs all that uses threads under ThreadSanitizer: the reload example, a migration, the same again
# over its own output, and the reading of a backup.
set -eu
cd "$(dirname "$0")/.."
export TSAN_OPTIONS=halt_on_error=1
BUILD_TARGET=syncrules_cli scripts/build.sh build/tsan -DSYNCRULES_SANITIZE=thread \
    -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS='-O1 -g'
PATH=$PWD/build/tsan/bin:$PATH
scripts/reload-test.sh -O1 -fsanitize=thread

rm -rf build/tsan/run
mkdir build/tsan/run
scripts/example-repo.sh build/tsan/run/repo
for _ in first second; do
    syncrules migrate --repo build/tsan/run/repo --products testdata/example/products.yaml \
        -o build/tsan/run/out >/dev/null
done
syncrules eval testdata/backups/primary.db --rules testdata/backups/rules.yaml --summary >/dev/null
