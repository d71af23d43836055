# shellcheck shell=bash
# What the script tests share. Each function named test_* runs in an empty folder of its own, and
# fails with its first command that does. ctest puts syncrules on PATH.
set -uo pipefail
TESTDATA=$(cd "$(dirname "${BASH_SOURCE[0]}")/../../testdata" && pwd)
TEMPLATE=chart/templates/sync-key-cm.yaml
export TESTDATA TEMPLATE
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_AUTHOR_NAME=tester GIT_AUTHOR_EMAIL=tester@example.com
export GIT_COMMITTER_NAME=tester GIT_COMMITTER_EMAIL=tester@example.com
export ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99

fail() {
    printf '%s\n' "$*" >&2
    [ ! -e said ] || cat said >&2
    exit 1
}

# needs PROGRAM...: without one of them the whole file is skipped, and ctest says so.
needs() {
    local program
    for program; do
        command -v "$program" >/dev/null || { echo "$program is not on PATH"; exit 77; }
    done
}

# expect STATUS ARGUMENT...: runs syncrules. Its output is then in "printed", and with its
# diagnostics in "said".
expect() {
    local status=0
    syncrules "${@:2}" >printed 2>said || status=$?
    cat printed >>said
    [ "$status" = "$1" ] || fail "status $status, not $1, from: syncrules ${*:2}"
}

# libgit2 1.5 leaks a few match blocks whenever it looks for a repository's extensions.
with_extensions() { ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 "$@"; }

# contains PATH TEXT: the file does, or a file in that folder. Lines must be there in one piece.
contains() {
    [ -e "$1" ] || fail "there is no $1"
    if [[ $2 == *$'\n'* ]]; then
        [[ $(cat "$1" && echo .) == *"$2"* ]]
    else
        grep -rqaF -- "$2" "$1"
    fi
}

has() { contains "$@" || fail "'$2' is not in $1"; }
lacks() { ! contains "$@" || fail "'$2' is in $1"; }
says() { has said "$1"; }
equal() { [ "$1" = "$2" ] || fail "'$1' is not '$2'"; }

# Checks of the last command's standard output.
prints() { has printed "$1"; }
prints_exactly() { diff - printed >&2 || fail 'the output is not that of standard input'; }
prints_nothing() { [ ! -s printed ] || fail 'there is output'; }

# Checks of its standard error, which is what "said" has in front of the output.
keep_diagnostics() { head -c "-$(wc -c <printed)" said >diagnostics; }
warns() { keep_diagnostics && has diagnostics "$1"; }
warns_not() { keep_diagnostics && lacks diagnostics "$1"; }
warns_of_nothing() { cmp -s printed said || fail 'there are diagnostics'; }

# skip_without PROGRAM: ends this test alone, where "needs" would end the whole file.
skip_without() {
    command -v "$1" >/dev/null || { echo "skipped, since $1 is not on PATH:" && exit 0; }
}

is_empty() { [[ -f $1 && ! -s $1 ]] || fail "$1 is not an empty file: $(cat "$1")"; }
has_line() { grep -qxF -- "$2" "$1" || fail "'$2' is no line of $1"; }

# has_text FILE: it has all of standard input in one piece.
has_text() {
    local text
    text=$(cat && echo .)
    has "$1" "${text%.}"
}

# is_json FILE: it holds one JSON value, in which no object repeats a name.
is_json() {
    python3 - "$1" <<'EOF' || fail "$1 is not JSON"
import json, sys

def check(members):
    assert len(members) == len(dict(members)), "a name is repeated"

json.load(open(sys.argv[1], encoding="utf-8"), object_pairs_hook=check)
EOF
}

# holds FILE CONDITION...: jq finds each condition true of the file.
holds() {
    local condition
    is_json "$1"
    for condition in "${@:2}"; do
        [ "$(jq "$condition" "$1")" = true ] || fail "$1 does not meet: $condition"
    done
}

# edit FILE SCRIPT: sed -i, which must change something.
edit() {
    cp "$1" .before
    sed -i "$2" "$1"
    ! cmp -s .before "$1" || fail "'$2' changes nothing in $1"
}

# write FILE LINE...
write() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' "${@:2}" >"$1"
}

commit() {
    git -C "${1:-.}" init -q -b main 2>/dev/null
    git -C "${1:-.}" add -A
    git -C "${1:-.}" commit -qm change
}

# entries WORD...: a ConfigMap's data. "sync-prefix:" opens that data key, and the rest are lines.
entries() {
    local word
    echo data:
    for word; do
        case $word in
        ignore-equal: | sync-delete-ignore:) echo "  ${word%:}.txt: |" ;;
        [a-z]*:) echo "  ${word%:}-file.txt: |" ;;
        *) echo "    $word" ;;
        esac
    done
}

baseline() {
    printf '%s\n' 'apiVersion: v1' 'kind: ConfigMap' 'metadata:' '  name: etcd-sync-ignore-text' \
        '  namespace: cpaas-system'
    entries "$@"
}

# chart VALUES WORD...: etcd-sync's chart, in the folder "chart".
chart() {
    write chart/Chart.yaml 'apiVersion: v2' 'name: etcd-sync' 'version: 1.0.0'
    write chart/values.yaml "$1"
    write "$TEMPLATE" "$(baseline "${@:2}")"
}

# layer NAMESPACE/NAME WORD...
layer() {
    printf '%s\n' --- 'apiVersion: v1' 'kind: ConfigMap' 'metadata:' "  name: ${1#*/}" \
        "  namespace: ${1%/*}" '  labels: {etcd-sync.cpaas.io/enabled: "true"}' '  annotations:' \
        '    etcd-sync.cpaas.io/weight: "0"'
    entries "${@:2}"
}

# accepted: the manifests of standard input, as a dump shows them long after they were applied.
accepted() {
    echo ---
    sed '/io.weight:/{p; s/weight:.*/status: accepted/p; s/status:.*/processed-at: "2020-01-01T00:00:00Z"/;}'
}

# product NAME MEMBERS [LINE...]: products.yaml, with one product in the namespace of its name.
product() { write products.yaml "products: {$1: {namespace: $1, $2}}" "${@:3}"; }

migrate() { expect 0 migrate chart --products products.yaml -o out "$@"; }

# decides ACTION KEY SOURCE...: that is what the sources do with a PUT of the key.
decides() {
    echo "{\"event\":\"put\",\"key\":\"$2\",\"value\":\"token\"}" >event.json
    local sources=("${@:3}")
    expect 0 eval event.json "${sources[@]/#/--rules=}"
    equal "$(head -n 1 printed | cut -f 1) $2" "$1 $2"
}

# Runs the tests that are named, or else all.
run_tests() {
    local name folder failed=0 names=("$@")
    [ $# != 0 ] || mapfile -t names < <(compgen -A function test_)
    for name in "${names[@]}"; do
        folder=$(mktemp -d)
        (
            set -eE
            trap 'fail "line $LINENO failed: $BASH_COMMAND"' ERR
            cd "$folder"
            export HOME=$folder
            "$name"
        ) </dev/null
        # shellcheck disable=SC2181 # inside a condition, set -e would do nothing
        if [ $? = 0 ]; then echo "ok $name"; else echo "FAILED $name" && failed=1; fi
        rm -rf "$folder"
    done
    exit "$failed"
}
