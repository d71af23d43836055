#!/usr/bin/env bash
# reload-test.sh [CC-OPTION...]: builds docs/examples/reload.c with the library's sources, and has
# the syncrules on PATH replace its snapshot while its threads are reading.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
readers=4
swaps=20

cc -g -pthread -D_GNU_SOURCE "$@" -I"$root/compiler/runtime" "$root/docs/examples/reload.c" \
    "$root"/compiler/runtime/*.c -o reload

# compile REGEXP
compile() {
    syncrules compile - -o out >/dev/null <<EOF
apiVersion: v1
kind: ConfigMap
metadata: {namespace: team, name: rules, labels: {etcd-sync.cpaas.io/enabled: "true"}}
data: {sync-regexp-file.txt: "$1"}
EOF
}

# await FILE COUNT: waits until the file has that many lines.
await() {
    for _ in $(seq 3000); do
        [ "$(wc -l <"$1")" -lt "$2" ] || return 0
        sleep 0.01
    done
    echo "error: $1 never reached $2 lines" >&2
    return 1
}

# Runs beside the example, whose input closes when this ends.
replace_snapshots() {
    for swap in $(seq "$swaps"); do
        await answers $((readers * swap))
        if [ "$swap" -eq 3 ]; then
            head -c 100 out/snapshot.bin >out/cut
            mv out/cut out/snapshot.bin
            await errors 1
        fi
        if [ $((swap % 2)) -eq 1 ]; then compile 'pods/'; else compile 'secrets/'; fi
    done
    await answers $((readers * (swaps + 1)))
}

compile 'secrets/'
touch answers errors
replace_snapshots | ./reload out/snapshot.bin /registry/secrets/a >>answers 2>>errors ||
    { cat errors >&2; exit 1; }

for swap in $(seq 0 "$swaps"); do
    if [ $((swap % 2)) -eq 1 ]; then echo "$readers ignore"; else echo "$readers sync"; fi
done >expected
uniq -c answers | sed 's/^ *//' | diff expected -
echo "out/snapshot.bin is not loaded: the snapshot is cut short or damaged" | diff - errors
echo "$readers readers followed $swaps swaps and outlived a damaged file"
