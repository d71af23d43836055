#!/usr/bin/env bash
# syncrules status: the order of layers, the cause of each symptom, and a product's progress.
source "$(dirname "$0")/../../../tests/manifests.bash"

# marked ARGUMENT...: what cm prints, with the status patch that compile writes for it.
marked() {
    cm "$@" >unmarked
    rm -rf patches
    expect 0 compile unmarked -o snap --status-dir patches --skip-rejected --accept no-baseline
    jq -cs '.[0] * .[1]' unmarked patches/*
}

marked_baseline() { marked cpaas-system/etcd-sync-ignore-text sync-prefix-file.txt /a; }

test_layers_are_listed_in_order() {
    {
        SOURCE_DATE_EPOCH=1767225600 marked_baseline
        SOURCE_DATE_EPOCH=1767225600 marked z/late sync-prefix-file.txt /z
        SOURCE_DATE_EPOCH=1767225600 marked z/first sync-prefix-file.txt /y 10
    } >dump
    SOURCE_DATE_EPOCH=1767225600 expect 0 status - --strict <dump
    prints "\
    1  z/first                                            10      1  accepted  2026-01-01T00:00:00Z
    2  cpaas-system/etcd-sync-ignore-text (baseline)       0      1  accepted  2026-01-01T00:00:00Z
    3  z/late "
}

# status_with STATUS OPTION...: the report on a dump of the baseline and standard input.
status_with() {
    cat base - >dump
    expect "$1" status dump --format json "${@:2}"
}

# diagnosis CODE CAUSE COMMAND: the only diagnosis has that code, and mentions the other two.
diagnosis() {
    gives '.diagnoses[].code' "$1"
    jq -r '.diagnoses[0].cause' printed >cause
    has cause "$2"
    jq -r '.diagnoses[0].command' printed >next-command
    has next-command "$3"
}

test_each_symptom_has_its_cause_and_next_command() {
    marked_baseline >base
    marked z/a sync-prefix-file.txt /z >good
    marked z/a typo x >misspelt
    marked z/a ignore-prefix-file.txt /a/b >shadowed
    expect 0 compile good base -o old

    status_with 1 <misspelt
    diagnosis rejected 'unknown data key' 'kubectl -n z edit configmap a'
    status_with 0 --previous old/snapshot.json <misspelt
    diagnosis rejected 'unknown data key' edit
    sed s/accepted/rejected/ good | status_with 1
    diagnosis rejected 'the status says' edit
    status_with 0 <shadowed
    diagnosis layer-order 'cpaas-system/etcd-sync-ignore-text comes first' \
        'syncrules explain /a/b --rules dump'
    cm z/a sync-prefix-file.txt /z | status_with 0
    diagnosis no-status RBAC 'kubectl -n cpaas-system logs deploy/etcd-sync'
    cm z/a sync-prefix-file.txt /z | status_with 1 --strict
    diagnosis no-status watcher logs
    status_with 0 --previous old/snapshot.json </dev/null
    diagnosis still-in-effect 'was deleted' 'kubectl get'
    sed s,/z,/y, good | status_with 0
    diagnosis stale 'the data has changed' logs
    jq -c '.metadata.annotations["etcd-sync.cpaas.io/weight"] = "3"' good | status_with 0
    diagnosis stale 'was 0 and is now 3' logs
    jq -c '.metadata.deletionTimestamp = "2026-01-01T00:00:00Z"' good | status_with 0
    diagnosis terminating finalizers 'get configmap a'
    jq -c '.metadata.creationTimestamp = "9000-01-01T00:00:00Z"' good | status_with 0
    diagnosis stale 'a backup' logs
    jq -c '.metadata.labels["argocd.argoproj.io/instance"] = "a"' good | sed s/accepted/rejected/ |
        status_with 1
    diagnosis rejected 'the status says' 'get configmap a'
    sed s/true/no/ good | status_with 0
    diagnosis stale 'the label was removed' 'kubectl get'
    status_with 0 --baseline no/such <good
    diagnosis no-baseline 'label selector' 'kubectl get'

    # A hash without "sr1:" is another program's, and says nothing about the data.
    sed 's,/z,/y,; s/sr1://' good | status_with 0 --strict
    holds printed '.diagnoses == []'
    jq -c '.metadata.managedFields = [{time: "9000-01-01T00:00:00Z", fieldsV1: {"f:data": {}}}]' \
        good | sed s/sr1:// | status_with 0
    diagnosis stale 'written at 9000-01-01' logs
}

# progress STATUS PROGRESS DETAIL SOURCE...: how far the product is. An empty DETAIL stands for any.
progress() {
    expect "$1" status "${@:4}" --plan out --format json
    gives '.products[0].progress' "$2"
    jq -r '.products[0].detail' printed >detail
    [ -z "$3" ] || has detail "$3"
}

test_a_product_goes_through_the_plan() {
    write products.yaml 'products: {p: {namespace: z, prefixes: [/p/]}}'
    cat >base <<'EOF'
apiVersion: v1
kind: ConfigMap
metadata: {name: base, namespace: kube-system}
data:
  sync-prefix-file.txt: |
    /a
    /p/1
    /p/2
EOF
    expect 0 migrate base --products products.yaml -o out
    cp out/baseline/* cleaned
    grep -v /p/1 base >half
    marked z/p-rules sync-prefix-file.txt '/p/2\n/p/1' >accepted-rules
    cm z/p-rules sync-prefix-file.txt /p/1 >fewer
    cm z/p-rules sync-prefix-file.txt '/p/2\n/p/1\n/x' >longer
    cm z/p-rules sync-prefix-file.txt '/p/2\n/p/1' 7 >heavier

    progress 0 'not applied' 'z/p-rules is not in the cluster' base
    progress 0 applied 'has no status yet' base out/products
    progress 0 accepted 'still in the baseline' base accepted-rules
    progress 0 accepted 'cannot be seen' accepted-rules
    progress 0 'cleaned up' '' cleaned accepted-rules
    progress 0 'cleaned up' "has '/x'" cleaned longer
    progress 1 retired 'z/p-rules is not in the cluster' cleaned
    progress 1 drifted '1 of its 2 rules has left the baseline, and z/p-rules is not' half
    progress 1 drifted '1 of its 2 rules has left' half accepted-rules
    progress 1 drifted "lacks '/p/2'" base fewer
    progress 1 drifted "has '/x'" base longer
    progress 1 drifted "has weight 7, not the plan's 0" base heavier

    expect 0 status cleaned accepted-rules --plan out
    prints $'p        cleaned up\n'
    expect 0 status cleaned --plan out --accept retired
    expect 2 status base --plan absent
    warns 'give the whole folder'
}

test_a_baseline_elsewhere_is_not_taken_for_a_leftover() {
    marked kube-system/etcd-sync-ignore-text sync-prefix-file.txt /a | sed s/true/no/ >dump
    marked z/a sync-prefix-file.txt /z >>dump
    expect 2 status dump
    warns '--baseline kube-system/etcd-sync-ignore-text'
    expect 0 status dump --accept baseline-elsewhere
    prints '[no-baseline]'
    lacks printed 'delete it'
}

test_the_verdict_names_only_the_site_at_fault() {
    { baseline sync-prefix: /a/ && layer a/rules sync-prefix: /b/; } | accepted >west.yaml
    sed 's/status: accepted/status: rejected/' west.yaml >east.yaml
    expect 1 status --cluster east=east.yaml --cluster west=west.yaml
    equal "$(head -n 1 printed)" 'Something is wrong on east.'
}

run_tests "$@"
