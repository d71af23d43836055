#!/usr/bin/env bash
# Makes the backups in this folder, with real API servers and etcds. UIDs and times differ each run.
here=$(cd "$(dirname "$0")" && pwd)
. "$here/../../scripts/e2e/lib/common.sh"
. "$here/../../scripts/e2e/lib/two-sites.sh"

# define KIND PLURAL
define() {
    kubectl create -f - <<END
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: $2.fleet.example.io}
spec:
  group: fleet.example.io
  scope: Namespaced
  names: {kind: $1, plural: $2, shortNames: [${2:0:1}${2: -2}]}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
END
    kubectl wait --for condition=established "crd/$2.fleet.example.io"
}

api_version() {
    [ "$1" = ConfigMap ] && echo v1 || echo fleet.example.io/v1
}

# add KIND NAME [OWNER_KIND OWNER_NAME]
add() {
    local owners=
    [ $# = 2 ] || owners="{apiVersion: $(api_version "$3"), kind: $3, name: $4,
        uid: $(kubectl -n east get "$3" "$4" -o 'jsonpath={.metadata.uid}')}"
    kubectl -n east create -f - <<END
apiVersion: $(api_version "$1")
kind: $1
metadata: {name: $2, ownerReferences: [$owners]}
END
}

install() {
    kubectl create namespace cpaas-system
    kubectl create namespace east
    kubectl create -f "$here/rules.yaml"
    define MachineSet machinesets
    define Machine machines
    define Disk disks
    kubectl -n east create configmap monitor --from-literal note=NEVER-PRINTED
}

fill_primary() {
    add MachineSet workers
    add Machine worker-1 MachineSet workers
    add Machine worker-2 MachineSet workers
    add Disk worker-1-root Machine worker-1
    kubectl -n east create secret generic registry --from-literal password=NEVER-PRINTED
    kubectl -n east create rolebinding intern --clusterrole admin --user intern
}

compact() {
    etcdctl compact --physical "$(etcdctl get x -w fields | sed -n 's/^"Revision" : //p')"
    etcdctl defrag
}

# Without what every cluster starts with, the files are small.
trim() {
    kill -9 "$(cat "$1/apiserver.pid")"
    etcdctl get '' --prefix --keys-only | grep . |
        grep -Ev 'example.io|/(east|cpaas-system)(/|$)' | xargs -n 1 etcdctl del
    compact
}

save() {
    etcdctl snapshot save "$here/$1.db"
    chmod 644 "$here/$1.db"
}

start_site primary key1 --feature-gates CBORServingAndStorage=true
start_site standby key1
quietly on primary install
quietly on standby install
quietly on primary fill_primary
quietly on standby add ConfigMap dashboards ConfigMap monitor
copy_keys primary standby "$here/rules.yaml"
# What the standby's collector would do, and what a revocation on the primary leaves behind.
quietly on standby kubectl -n east delete machine worker-2
quietly on standby trim standby
quietly on primary kubectl -n east delete rolebinding intern
quietly on primary trim primary
for site in primary standby; do
    quietly on $site save $site
    on $site etcdctl get '' --prefix -w json >"$here/$site.json"
done

# A bucket that is small enough to be inline, and then one with a branch and a history.
shapes() {
    etcdctl del '' --prefix
    compact
    etcdctl put /a 1
    save tiny-inline
    etcdctl put /gone NEVER-PRINTED
    etcdctl put /again 1
    etcdctl put /long "$(printf '%5000s' .)"
    etcdctl put /empty ''
    etcdctl put $'/odd\n\xff' 2
    etcdctl del /again
    etcdctl put /again 2
    etcdctl del /gone
    for i in $(seq 30); do etcdctl put "/n/$((i % 7))" "$(printf '%100s' "$i")"; done
    etcdctl defrag
    save tiny-tree
    etcdctl get '' --prefix -w json >"$here/tiny-tree.json"
}
quietly on primary shapes
