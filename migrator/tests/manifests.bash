# shellcheck shell=bash
# What the tests of the commands that read manifests add to lib.bash: small rule ConfigMaps, and
# other ways to run a command.
source "$(dirname "${BASH_SOURCE[0]}")/lib.bash"
needs jq python3

# cm NAMESPACE/NAME DATA-KEY RULE [WEIGHT]: a labelled ConfigMap as a cluster would print it, in one
# line of JSON.
cm() {
    cat <<EOF
{"apiVersion":"v1","kind":"ConfigMap","metadata":{"namespace":"${1%/*}","name":"${1#*/}",\
"uid":"u-1","resourceVersion":"7","labels":{"etcd-sync.cpaas.io/enabled":"true"},\
"annotations":{"etcd-sync.cpaas.io/weight":"${4:-0}"}},"data":{"$2":"$3"}}
EOF
}

# The same as its author wrote it, without a uid.
manifest() { cm "$@" | sed 's/"uid":"u-1",//'; }

# runs STATUS COMMAND...: like expect, for a command that runs syncrules in a way of its own.
runs() {
    local status=0
    "${@:2}" >printed 2>said || status=$?
    cat printed >>said
    [ "$status" = "$1" ] || fail "status $status, not $1, from: ${*:2}"
}

# within FOLDER STATUS ARGUMENT...: like expect, with syncrules in that folder, and "printed" and
# "said" in this one.
within() { runs "$2" in_folder "$1" syncrules "${@:3}"; }
in_folder() (cd "$1" && "${@:2}")

# action_is ACTION KEY OPTION...: that is what eval decides for a PUT of the key.
action_is() {
    expect 0 eval "${@:3}" <<<"$2"
    equal "$(head -n 1 printed | cut -f 1)" "$1"
}

# gives FILTER LINE...: the jq filter makes these lines of the last output.
gives() {
    local lines
    is_json printed
    lines=$(jq -r "$1" printed)
    equal "$lines" "$(printf '%s\n' "${@:2}")"
}

# The repository "r", whose first commit syncs /a from rules/, and whose second ignores it. The tag
# "old" and the branch "other" are at the first, and the file in the working tree is broken.
make_repository() {
    write r/rules/a.json "$(manifest ns/a sync-prefix-file.txt /a)"
    commit r
    git -C r tag -am old old
    git -C r branch other
    manifest ns/a ignore-prefix-file.txt /a >r/rules/a.json
    commit r
    git -C r config uploadpack.allowFilter true
    write r/rules/a.json 'broken: ['
}
