#!/usr/bin/env bash
# Past a limit comes a clear refusal, and below them memory stays small. Both run under caps.
source "$(dirname "$0")/../../tests/manifests.bash"

# capped MEGABYTES STATUS ARGUMENT...: like expect. A sanitizer reserves terabytes of address space,
# so only the outcome can be checked with one.
capped() {
    if grep -qE '__([amt]san_init|ubsan_handle)' "$(command -v syncrules)"; then
        expect "${@:2}"
    else
        runs "$2" prlimit --cpu=20 --as="${1}000000" syncrules "${@:3}"
    fi
}

# lines COUNT TEXT, and the same without line breaks.
lines() { { yes -- "$2" 2>/dev/null || true; } | head -n "$1"; }
repeat() { lines "$@" | tr -d '\n'; }

# with_prefixes SCALAR: a baseline whose sync prefixes are that YAML.
with_prefixes() {
    cat <<EOF
{apiVersion: v1, kind: ConfigMap, metadata: {name: etcd-sync-ignore-text, \
namespace: cpaas-system}, data: {sync-prefix-file.txt: $1}}
EOF
}

refused() {
    capped 256 2 compile input -o out
    warns "$1"
}

test_each_limit_is_named() {
    truncate -s 1025M input
    refused 'limit of 1024 MiB'
    repeat 1000000 '[' >input
    refused 'limit of 100 levels'
    repeat 1000000 '{"a":' >input
    refused 'limit of 100 levels'
    repeat 1000 '- ' >input
    refused 'limit of 100 levels'

    local i
    echo 'a0: &a0 x' >input
    for i in {1..12}; do
        echo "a$i: &a$i [$(repeat 9 "*a$((i - 1)),")]"
    done >>input
    refused 'aliases expand past'
    echo "[&a $(repeat 99999 x), $(repeat 999 '*a,')]" >input
    refused 'aliases expand past'

    { echo '{"a":[' && repeat 1000001 1,; } >input
    refused 'limit of 1000000 keys and values'
    { printf '{"a":"' && head -c 40000000 /dev/zero | tr '\0' x; } >input
    refused 'limit of 32 MiB'
    with_prefixes "$(repeat 65537 x)" >input
    refused 'limit of 65536 bytes'
    with_prefixes "\"$(repeat 2000001 'a\n')\"" >input
    refused 'limit of 2000000'
}

test_a_rule_of_the_greatest_length_is_taken() {
    with_prefixes "$(repeat 65536 x)" | capped 64 0 compile - -o out
}

test_dumps_larger_than_memory_stream_through() {
    local big
    big=$(repeat 100000 x)
    with_prefixes /a >rules
    {
        echo items:
        seq -f "- {apiVersion: v1, kind: ConfigMap, metadata: {name: c%g}, data: {a: $big}}" 700
        echo kind: List
    } | capped 64 0 compile rules - -o out
    prints '1 rule in 1 layer'
    {
        echo '{"header":{},"kvs":['
        lines 700 '{"key":"L2E=","value":"'"$big"'"},'
        echo '{"key":"L2I="}]}'
    } | capped 64 0 eval --rules rules --summary
    prints '701 events'
}

run_tests "$@"
