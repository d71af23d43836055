#!/usr/bin/env bash
# Measures the build in $BUILD_DIR against its peers (docs/performance.md). Takes some minutes.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
BUILD_DIR=${BUILD_DIR:-$here/../../build/release}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

echo "Building the benchmark against the installed library" >&2
cmake --install "$BUILD_DIR" --prefix "$work/prefix" >/dev/null
pc_folder=$(dirname "$(find "$work/prefix" -name syncrules.pc)")
read -ra flags < <(PKG_CONFIG_PATH=$pc_folder pkg-config --cflags --libs syncrules libhs re2)
c++ -O2 -c "$here/re2_set.cc" -o "$work/re2_set.o"
cc -O2 -D_GNU_SOURCE "$here"/*.c "$work/re2_set.o" "${flags[@]}" -lstdc++ \
    -Wl,-rpath,"$pc_folder/.." -o "$work/lookups"

syncrules=$work/prefix/bin/syncrules
status=0
"$here/report.py" "$syncrules" "$work/lookups" "$work" || status=$?
python3 "$here/migration.py" "$syncrules" || status=$?
python3 "$here/growth.py" "$syncrules" || status=$?
python3 "$here/backups.py" "$syncrules" || status=$?
python3 "$here/drafts.py" "$syncrules" || status=$?
python3 "$here/fleet.py" "$syncrules" || status=$?
exit "$status"
