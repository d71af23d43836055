#!/bin/sh
# Migrates the example chart from a throw-away git repository, all inside build/demo.
set -eu
cd "$(dirname "$0")/.."
PATH=${BUILD_DIR:-$PWD/build/release}/bin:$PATH

rm -rf build/demo
mkdir -p build/demo
scripts/example-repo.sh build/demo/repo

set -- syncrules migrate --repo build/demo/repo --products testdata/example/products.yaml \
    -o build/demo/out
printf '\n$ %s\n\n' "$*"
"$@"

cat <<'END'

Open the report in a browser. The program is build/release/bin/syncrules; try --help.
END
