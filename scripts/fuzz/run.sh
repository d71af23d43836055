#!/bin/sh
# run.sh [TARGET...]: runs each fuzzer for FUZZ_SECONDS (600). The corpus grows from run to run in
# build/fuzz/corpus, and a failing input is left in build/fuzz.
set -eu
cd "$(dirname "$0")/../.."
folder=build/fuzz
[ $# -gt 0 ] || set -- regexp glob template dumps snapshot

cmake -S . -B "$folder" -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS='-O1 -g' \
    -DSYNCRULES_TESTS=OFF -DSYNCRULES_SANITIZE=fuzzer-no-link,address,undefined >/dev/null
scripts/fuzz/seed.py "$folder/corpus"
for target; do
    MAKEFLAGS='' cmake --build "$folder" --parallel "${JOBS:-2}" --target "fuzz_$target" >/dev/null
    case $target in
    regexp | glob) max_len=256 ;;
    *) max_len=8192 ;;
    esac
    echo "== $target"
    "$folder/bin/fuzz_$target" -max_total_time="${FUZZ_SECONDS:-600}" -max_len=$max_len -timeout=60 \
        -verbosity=0 -print_funcs=0 -print_final_stats=1 -artifact_prefix="$folder/$target-" \
        "$folder/corpus/$target"
done
