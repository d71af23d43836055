#!/usr/bin/env bash
# What the audit finds in backups of real clusters, and in small dumps that are written here.
source "$(dirname "$0")/../../../tests/manifests.bash"
BACKUPS=$TESTDATA/backups
CM=configmaps/a
CRD=apiextensions.k8s.io/customresourcedefinitions/things.x.io

# cluster ROW...: a dump. A row is "KEY UID [WORD]...", and its key goes without /registry/.
#
#     <KIND:NAME:UID   an owner: a ConfigMap, Secret or Namespace, or else of the API x.io/v1
#     +FINALIZER       !  terminating       @MINUTE  when it was created       v2  its version
#
# A UID of "enc:NAME" makes the value ciphertext. The key $CRD defines the kind Thing, in v1.
cluster() {
    python3 -S - "$@" <<'EOF'
import json, sys

def owner(kind, name, uid):
    version = "v1" if kind in ("ConfigMap", "Secret", "Namespace") else "x.io/v1"
    return {"apiVersion": version, "kind": kind, "name": name, "uid": uid}

def value(key, uid, *words):
    if uid.startswith("enc:"):
        return f"k8s:enc:aescbc:v1:{uid[4:]}:NEVER-PRINTED" + " ".join(words)
    metadata = {"uid": uid, "ownerReferences": [], "finalizers": []}
    body = {"apiVersion": "x.io/v1", "note": "NEVER-PRINTED", "metadata": metadata}
    for word in words:
        mark, rest = word[0], word[1:]
        if mark == "<":
            metadata["ownerReferences"].append(owner(*rest.split(":")))
        elif mark == "+":
            metadata["finalizers"].append(rest)
        elif mark == "!":
            metadata["deletionTimestamp"] = "2026-01-01T00:00:00Z"
        elif mark == "@":
            metadata["creationTimestamp"] = f"2026-01-01T00:{rest}:00Z"
        else:
            body["apiVersion"] = "x.io/" + word
    if key.endswith("/customresourcedefinitions/things.x.io"):
        body["kind"] = "CustomResourceDefinition"
        body["spec"] = {"group": "x.io", "names": {"kind": "Thing", "plural": "things"},
                        "versions": [{"name": "v1"}]}
    return json.dumps(body, separators=(",", ":"))

for row in sys.argv[1:]:
    key, *words = row.split(" ")
    print(json.dumps({"event": "put", "key": "/registry/" + key, "value": value(key, *words)}))
EOF
}

# primary ROW...: starts a scene, with no standby yet. Its rules copy the ConfigMaps and Secrets of
# the namespace a, but for names that start with "no". Both sides get that Namespace.
primary() {
    cluster 'namespaces/a ns @00' "$@" >primary
    rm -f standby
    baseline ignore-prefix: /registry/configmaps/a/no /registry/secrets/a/no \
        sync-prefix: /registry/configmaps/a/ /registry/secrets/a/ /registry/namespaces/a \
        /registry/x.io/things/c/ >rules.yaml
}
standby() { cluster 'namespaces/a ns @00' "$@" >standby; }
more_rules() { entries "$@" | sed 1d >>rules.yaml; }

# report STATUS OPTION...: audits the file "primary", in JSON.
report() {
    expect "$1" audit primary --format json "${@:2}"
    lacks printed NEVER-PRINTED
}

# audit STATUS OPTION...: the same for the scene.
audit() {
    local sides=()
    [ ! -e standby ] || sides=(--standby standby)
    report "$1" --rules rules.yaml "${sides[@]}" "${@:2}"
}

# A report's findings, one a line: "CODE/CAUSE NAME", and "<RELATED" where there is a related key.
FINDINGS='def name: split("/")[-1];
    (.findings, .missed, .surplus) // [] | .[]
    | "\(.code)/\(.cause) \(.key | name)\(if .related then "<" + (.related | name) else "" end)"'
finds() { gives "$FINDINGS" "$@"; }
finds_nothing() { finds; }

test_the_collector_is_followed() {
    primary "$CM/no 1" "$CM/b 2 <ConfigMap:no:1" "$CM/c 3 <ConfigMap:b:2" "$CM/d 4 <ConfigMap:c:3"
    audit 1
    finds 'orphaned/owner-not-copied b<no' 'orphaned/owner-deleted c<b' 'orphaned/owner-deleted d<c'

    # One owner is enough, and a cycle holds itself.
    primary "$CM/no 1" "$CM/b 2 <ConfigMap:no:1 <ConfigMap:c:3" "$CM/c 3 <ConfigMap:b:2"
    audit 0
    finds_nothing

    primary "$CM/b 1" "$CM/c 2 <ConfigMap:b:old"
    audit 1
    finds 'orphaned/owner-gone c<b'

    primary "$CM/no 1" "$CM/b 2 <ConfigMap:no:1 +keep" "$CM/c 3 <ConfigMap:b:2"
    audit 1
    finds 'orphaned/owner-not-copied b<no' 'at-risk/owner-held c<b'

    primary "$CM/no 1" "$CM/b 2 <ConfigMap:no:1 +orphan" "$CM/c 3 <ConfigMap:b:2"
    audit 1
    finds 'orphaned/owner-not-copied b<no'

    primary "$CM/no 1" "$CM/b 2 <ConfigMap:no:1 +keep +foregroundDeletion" "$CM/c 3 <ConfigMap:b:2"
    audit 1
    finds 'orphaned/owner-not-copied b<no' 'orphaned/owner-deleted c<b'

    primary 'namespaces/b 1' 'namespaces/aa 2 <Namespace:b:1'
    standby 'namespaces/aa 2 <Namespace:b:1' 'configmaps/aa/own 3'
    audit 1
    finds 'orphaned/owner-not-copied aa<b' 'orphaned/container-deleted own<aa'

    # A cluster-scoped object cannot have a namespaced owner.
    primary "$CM/no 1" 'namespaces/aa 2 <ConfigMap:no:1'
    audit 0
    finds_nothing
}

test_the_standbys_own_objects_count() {
    primary "$CM/b 1"
    standby "$CM/b 2" "$CM/no-c 3 <ConfigMap:b:2" "$CM/no-d 4 <ConfigMap:no-c:3"
    audit 1
    finds 'orphaned/owner-replaced no-c<b' 'orphaned/owner-deleted no-d<no-c' \
        'overwrites/other-uid b'

    primary "$CM/no 1" "$CM/b 2 <ConfigMap:no:1"
    standby "$CM/no 9"
    audit 1
    finds 'orphaned/owner-differs b<no' 'missed/orphaned b<no'

    primary 'namespaces/aa 1 !'
    standby 'namespaces/aa 1 !' 'configmaps/aa/own 2'
    audit 1
    finds 'terminating/container-terminating own<aa' 'terminating/deletion-copied aa'

    primary "$CM/b 1"
    standby "$CM/b 1 ! +keep"
    audit 1
    finds 'terminating/standby-alone b' 'differs/other-value b'

    primary 'namespaces/aa 1 !'
    audit 3
    finds 'terminating/deletion-copied aa'

    primary "$CM/b 1 !"
    audit 0
    finds 'terminating/deletion-copied b'

    # The standby's own Namespace takes a copy along, though both sides have that.
    primary 'namespaces/c 1' "$CRD 2" 'x.io/things/c/t 3'
    standby 'namespaces/c 8 !' "$CRD 9" 'x.io/things/c/t 3'
    audit 1
    finds 'terminating/container-terminating t<c' 'terminating/standby-alone c'
}

test_an_owner_without_a_crd_dooms_nothing() {
    primary "$CRD 1" 'x.io/things/a/t 2' "$CM/b 3 <Thing:t:2"
    audit 1
    finds 'orphaned/owner-not-copied b<t'
    standby "$CM/b 3 <Thing:t:2"
    audit 0
    finds_nothing
    standby "$CRD 9" "$CM/b 3 <Thing:t:2"
    audit 1
    finds 'orphaned/owner-not-copied b<t'

    primary "$CM/no 1" "$CM/b 2 <ConfigMap:no:1 <Unheard:u:7"
    audit 0
    finds_nothing
}

test_what_a_copy_needs_must_be_there() {
    primary "$CRD 1" 'x.io/things/c/t 2 v2'
    audit 0
    finds 'no-crd/absent t<things.x.io' 'no-namespace/absent t<c'
    gives '.findings[0].severity' note
    standby 'x.io/things/c/t 2 v2'
    audit 1
    finds 'no-crd/absent t<things.x.io' 'no-namespace/absent t<c'
    gives '.findings[0].severity' error
    standby "$CRD 9" 'namespaces/c 8' 'x.io/things/c/t 2 v2'
    audit 1
    finds 'no-crd/version-absent t<things.x.io'

    local family=("$CM/b 1" 'secrets/a/c 2 <ConfigMap:b:1')
    primary "${family[@]}"
    more_rules pre-sync-prefix: /registry/secrets/
    audit 3
    finds 'owner-later/pre-sync-order c<b'
    primary "${family[@]}"
    more_rules pre-sync-prefix: /registry/conf /registry/secrets/
    audit 0
    finds_nothing
}

test_ciphertext_is_never_called_sound() {
    primary 'secrets/a/s enc:k1' "$CM/b 1 <Secret:s:7"
    audit 3
    finds 'not-examined/encrypted s'
    holds printed '.notExamined == 1'

    primary 'secrets/a/no enc:k1' "$CM/b 1 <Secret:no:7"
    audit 1
    finds 'orphaned/owner-not-copied b<no'

    primary 'secrets/a/no enc:k1 x' "$CM/b 1 <Secret:no:7"
    standby 'secrets/a/no enc:k1 y' "$CM/b 1"
    audit 3
    finds 'at-risk/owner-unknown b<no' 'differs/other-value b'

    primary 'secrets/a/s enc:k1 x'
    standby 'secrets/a/s enc:k1 y'
    audit 3
    finds 'at-risk/may-overwrite s' 'not-examined/encrypted s'

    primary 'secrets/a/s enc:k1'
    standby 'secrets/a/s enc:k1' 'secrets/b/own enc:k2'
    audit 3
    finds 'not-examined/encrypted s' 'encrypted/other-key s'

    primary 'secrets/a/s enc:k1' 'secrets/a/no enc:k1'
    more_rules ignore-kvs: '/registry/secrets/ token'
    audit 3
    finds 'not-examined/encrypted s' 'encrypted/kvs-rule s'
    expect 3 audit primary --rules rules.yaml
    prints 'The rule is ignore-kvs-file.txt'
}

# stored NAMESPACE/NAME: a dump's line for the ConfigMap of standard input.
stored() { jq -c --arg key "/registry/configmaps/$1" '{event: "put", key: $key, value: tojson}'; }

# stored_rules STATUS REGEXP [METADATA]: a dump's line for b/rules, which has one regexp.
stored_rules() {
    stored b/rules <<EOF
{"metadata": {"uid": "r", "labels": {"etcd-sync.cpaas.io/enabled": "true"},
              "annotations": {"etcd-sync.cpaas.io/status": "$1"}${3:+, $3}},
 "data": {"sync-regexp-file.txt": "$2"}}
EOF
}

test_rules_in_doubt_are_never_called_clean() {
    local audit=(audit primary --standby standby --skip-rejected --accept nothing-copied) rules
    cluster 'namespaces/a ns' >primary
    stored cpaas-system/etcd-sync-ignore-text <<<'{"metadata": {"uid": "b"}}' >base
    stored_rules accepted '^/x' >sound
    stored_rules rejected '^/x' >turned-down
    stored_rules accepted '(' >invalid
    stored_rules accepted '^/x' '"deletionTimestamp": "2026-01-01T00:00:00Z"' >terminating

    cat sound base >standby
    expect 0 "${audit[@]}" --strict
    prints 'Ready for a failover'
    for rules in turned-down invalid terminating; do
        cat "$rules" base >standby
        expect 3 "${audit[@]}"
        prints 'What is in force of b/rules is not'
        warns 'b/rules is '
        expect 0 "${audit[@]}" --format json --accept rules-in-doubt
        prints '"inDoubt":["b/rules"]'
    done
    cp sound standby
    expect 3 "${audit[@]}"
    prints 'in force of cpaas-system/'
    expect 3 audit standby --standby ./standby
    prints 'Both backups are of one cluster'
}

test_missed_and_surplus_keys_get_a_cause() {
    primary "$CM/old 1 @01" "$CM/new 2 @09"
    standby 'leases/a/l 3 @05' 'roles/a/r 4 @02' "$CM/own 5 @03"
    more_rules sync-glob: '/registry/roles/*/*'
    audit 1
    finds 'missed/unexplained old' 'missed/newer new' 'surplus/deletes-not-copied r' \
        'surplus/unexplained own'

    primary
    standby "$CM/b 1 @09"
    audit 3
    finds 'surplus/newer b'
    audit 0 --accept lag
    finds 'surplus/newer b'
}

test_so_do_the_keys_of_a_monitors_report() {
    cat >check.json <<'EOF'
{"localMissedKeys":["/registry/configmaps/a/b","/registry/configmaps/a/z","/x/y"],
 "localSurplusKeys":["/registry/roles/a/r"]}
EOF
    primary "$CM/no 1" "$CM/b 2 <ConfigMap:no:1"
    more_rules sync-glob: '/registry/roles/*/*'
    local option
    for option in --monitor --standby; do
        audit 1 "$option" check.json
        finds 'orphaned/owner-not-copied b<no' 'missed/orphaned b<no' 'missed/out-of-scope y' \
            'missed/newer z' 'surplus/deletes-not-copied r'
    done

    write check.json '{"localMissedKeys":null,"localSurplusKeys":[]}'
    primary
    audit 0 --monitor check.json
    finds_nothing
    expect 2 audit primary --rules rules.yaml --monitor - <<<'{}'
    warns '[not-a-monitor-report]'
}

test_copies_are_evidence_about_the_readings() {
    primary 'roles/a/r 1' "$CM/no 2"
    standby 'roles/a/r 1' "$CM/no 2"
    more_rules sync-glob: '/registry/roles/*'
    audit 3
    finds 'contradiction/other-reading r' 'contradiction/no-reading no'
    expect 3 audit primary --standby standby --rules rules.yaml
    prints 'rules out every reading without glob-crosses-slash.'

    primary 'roles/a/r 1'
    standby 'roles/a/r 1'
    more_rules sync-glob: '/registry/roles/*'
    audit 0 --reading glob-crosses-slash
    finds_nothing
}

test_the_offered_lines_mend_their_findings() {
    cp "$BACKUPS/primary.db" primary
    cp "$BACKUPS/standby.db" standby
    report 1 --standby standby
    finds 'orphaned/owner-not-copied worker-1<workers' \
        'orphaned/owner-not-copied worker-2<workers' \
        'orphaned/owner-deleted worker-1-root<worker-1' 'orphaned/owner-gone dashboards<monitor' \
        'not-examined/encrypted registry' 'encrypted/kvs-rule registry' \
        'missed/orphaned worker-2<workers' 'surplus/deletes-not-copied intern' \
        'surplus/newer dashboards'

    local count=0 data_key rule
    jq -r '.findings[].fix | select(.dataKey and .rule) | "\(.dataKey) \(.rule)"' printed >offered
    mkdir fixes
    while read -r data_key rule; do
        count=$((count + 1))
        cm "a/fix-$count" "$data_key" "$rule" >"fixes/$count.json"
    done <offered
    report 1 --standby standby --rules standby --rules fixes
    is_json printed
    jq -r "$FINDINGS" printed >mended
    lacks mended '<workers'
    lacks mended '<worker-1'
}

test_real_backups_and_their_dumps_agree() {
    local of_backups
    cp "$BACKUPS/primary.db" primary
    report 1 --standby "$BACKUPS/standby.db"
    is_json printed
    of_backups=$(jq -r "$FINDINGS" printed)
    cp "$BACKUPS/primary.json" primary
    report 1 --standby - <"$BACKUPS/standby.json"
    finds "$of_backups"

    expect 1 audit - < <(cat "$BACKUPS/primary.db")
    prints "Rules: 2 layers, from the primary's backup."
    within "$BACKUPS" 0 diff standby.db rules.yaml --keys primary.db
    within "$BACKUPS" 0 eval primary.db --rules standby.db
    mv printed decisions
    within "$BACKUPS" 0 eval primary.json --rules rules.yaml
    prints_exactly <decisions
}

test_the_page_shows_real_output() {
    local command line
    sed -n '/^\$ /,$ { /^```$/q; p; }' "$TESTDATA/../docs/audit.md" >example
    read -ra command <example
    equal "${command[*]:0:2}" '$ syncrules'
    within "$BACKUPS" 1 "${command[@]:2}"
    sed 1d example | grep -vxF ... >shown
    while IFS= read -r line; do
        prints "$line"$'\n'
    done <shown
}

# shown_as TEXT OPTION...: that format shows the scene with the text, and backups without values.
shown_as() {
    expect 1 audit primary --rules rules.yaml "${@:2}"
    prints "$1"
    within "$BACKUPS" 1 audit primary.db --standby standby.db "${@:2}"
    lacks printed NEVER-PRINTED
}

test_every_format_keeps_text_as_text() {
    local name=$'<i>`|\e'
    primary "$CM/no 1" "$CM/$name 2 <ConfigMap:no:1"
    audit 1
    finds "orphaned/owner-not-copied $name<no"
    shown_as 'a/<i>`|\x1b' --format text
    # shellcheck disable=SC2016 # the backticks are Markdown's
    shown_as '``/registry/configmaps/a/<i>`|\x1b``' --format markdown
    shown_as 'a/&#60;i&#62;' --format html
    shown_as 备集群会丢失什么 --format html --lang zh
}

# refused MESSAGE ARGUMENT...
refused() {
    expect 2 "${@:2}"
    warns "$1"
    prints_nothing
}

test_bad_input_gives_no_result() {
    cp "$BACKUPS/primary.db" good
    head -c 30000 good >short
    gzip <good >gz
    touch empty
    cluster 'configmaps/cpaas-system/etcd-sync-ignore-text enc:k1' >hidden
    refused '[damaged-backup]' audit short
    refused '[damaged-backup]' audit good --standby short
    refused '[damaged-backup]' eval short --rules good
    refused gunzip audit gz
    refused "no cluster's keys" audit empty --rules good
    refused 'is empty' audit good --standby empty
    refused '[unread-configmaps]' audit hidden
}

explain() { within "$BACKUPS" "$1" explain "${@:2}"; }

test_explain_takes_an_objects_name() {
    explain 0 --object svc/a/b --rules rules.yaml
    prints $'/registry/services/specs/a/b\n'
    explain 0 --object Node/n --rules rules.yaml
    prints $'/registry/minions/n\n'
    explain 0 --object deployments.apps/a/b --rules rules.yaml
    prints $'/registry/deployments/a/b\n'
    explain 0 --object things.x.io/t --rules rules.yaml
    prints $'/registry/x.io/things/t\n'
    explain 0 --object machine/east/worker-1 --from primary.db
    prints 'Owners:
  MachineSet workers: ignore, since no layer concludes
    /registry/fleet.example.io/machinesets/east/workers
It is orphaned'
    explain 0 --object secret/east/registry --from primary.db
    prints 'PUT: sync'
    prints 'the value is encrypted'
    explain 0 --object cm/east/monitor --from primary.db --format json
    prints '"owners":[]'
    explain 0 --object cm/east/other --from primary.db
    says '[no-such-key]'
    explain 0 /registry/nodes/n --rules rules.yaml --strict
    says "write '/registry/minions/n'"
}

test_explain_names_the_mistake_in_an_objects_name() {
    explain 2 --object secret/b --rules rules.yaml
    warns 'needs its namespace'
    explain 2 --object node/a/b --rules rules.yaml
    warns 'has no namespace'
    explain 2 --object machine/a/b --rules rules.yaml
    warns PLURAL.GROUP
    explain 2 --object secret --rules rules.yaml
    warns TYPE/NAMESPACE/NAME
    explain 2 /a --object node/n --rules rules.yaml
    warns 'either a KEY or --object'
}

run_tests "$@"
