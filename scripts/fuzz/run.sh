#!/bin/sh
# run.sh [TARGET...]: runs each fuzzer for FUZZ_SECONDS (600), and fails if any found something.
# In build/fuzz, corpus/ grows from run to run, and TARGET.log and failing inputs are left.
set -eu
cd "$(dirname "$0")/../.."
folder=build/fuzz
[ $# -gt 0 ] || set -- regexp glob template dumps snapshot backup object encryption

build() {
    cmake -S . -B "$folder" -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None \
        -DCMAKE_C_FLAGS='-O1 -g' -DSYNCRULES_TESTS=OFF \
        -DSYNCRULES_SANITIZE=fuzzer-no-link,address,undefined || return
    for target; do
        MAKEFLAGS='' cmake --build "$folder" --parallel "${JOBS:-2}" --target "fuzz_$target" || return
    done
}

fuzz() {
    case $1 in
    regexp | glob) option=-max_len=256 ;;
    backup) option=-max_len=65536 ;;
    *) option=-max_len=8192 ;;
    esac
    dictionary=scripts/fuzz/$1.dict
    [ -f "$dictionary" ] || dictionary=
    UBSAN_OPTIONS=print_stacktrace=1 "$folder/bin/fuzz_$1" "$option" ${dictionary:+"-dict=$dictionary"} \
        -max_total_time="${FUZZ_SECONDS:-600}" -timeout=60 -verbosity=0 -print_funcs=0 \
        -print_final_stats=1 -artifact_prefix="$folder/$1-" "$folder/corpus/$1"
}

mkdir -p "$folder"
if ! build "$@" >"$folder/build.log" 2>&1; then
    tail -n 30 "$folder/build.log" >&2
    echo "the fuzzers did not build; see $folder/build.log" >&2
    exit 2
fi
scripts/fuzz/seed.py "$folder/corpus"

status=0
for target; do
    log=$folder/$target.log
    printf '%-11s' "$target"
    if fuzz "$target" >"$log" 2>&1; then
        echo "nothing found in $(sed -n 's/^stat::number_of_executed_units: *//p' "$log") executions"
    else
        status=1
        echo "FAILED; see $log"
        grep -E 'ERROR|runtime error|does not hold|Test unit written' "$log" | sed 's/^/    /'
    fi
done
exit $status
