#!/usr/bin/env bash
# The audit against the real thing: two control planes, a random graph of owners that is copied by
# the rules, and the standby's own garbage collector. SEED picks the graph.
. "$(dirname "$0")/lib/common.sh"
. "$ROOT/scripts/e2e/lib/two-sites.sh"
failover() {
    python3 "$ROOT/scripts/e2e/lib/failover.py" "$@"
}

# audit [OPTION...]: of the two saved backups, into audit.json. Its status is the verdict.
audit() {
    syncrules audit primary.db --standby standby.db --format json "$@" \
        --encryption-config primary/encryption.yaml \
        --standby-encryption-config standby/encryption.yaml >audit.json
}

# Copies by the rules, and holds audit.json to what the standby's controllers do.
collect() {
    copy_keys primary standby rules.json
    on standby etcdctl get '' --prefix -w json >before.json
    kube-controller-manager --kubeconfig standby/kubeconfig --secure-port 0 --leader-elect=false \
        --controllers garbage-collector-controller,namespace-controller,serviceaccount-token-controller \
        --service-account-private-key-file standby/sa.key \
        --kube-api-qps 500 --kube-api-burst 500 </dev/null >controllers.log 2>&1 &
    controllers=$!
    at_exit "kill $controllers 2>/dev/null"
    failover compare standby audit.json before.json || { tail -n 5 controllers.log >&2; exit 1; }
    kill "$controllers"
}

step "two control planes that encrypt Secrets; the primary stores custom resources as CBOR"
start_site primary key1 --feature-gates CBORServingAndStorage=true
start_site standby key1

step "a graph of owners, copied by the rules"
failover build "${SEED:-1}" primary standby rules.json
quietly on primary etcdctl snapshot save primary.db
quietly on standby etcdctl snapshot save standby.db
cp standby.db untouched.db
audit && die "nothing was found"
cp audit.json advice.json

step "'orphaned' names exactly what kube-controller-manager deletes or leaves terminating"
collect

step "afterwards, what it deleted is missed, and the audit says why"
quietly on standby etcdctl snapshot save standby.db
audit && die "nothing was found"
python3 - <<'END'
import json
missed = json.load(open("audit.json"))["missed"]
assert missed and {key["cause"] for key in missed} == {"orphaned"}, missed
END

step "with all the offered edits, a standby as it was before loses nothing that was to be saved"
"$ROOT/scripts/e2e/lib/control-plane.sh" stop standby
mv untouched.db standby.db
rm -r standby/etcd
quietly on standby etcdctl snapshot restore standby.db --data-dir standby/etcd
quietly "$ROOT/scripts/e2e/lib/control-plane.sh" start standby \
    --encryption-provider-config "$WORK/standby/encryption.yaml"
failover mend rules.json advice.json
audit --rules rules.json && die "nothing was found"
collect
failover saved standby advice.json

# Nothing else writes once the API server is gone.
"$ROOT/scripts/e2e/lib/control-plane.sh" stop standby
kill -9 "$(cat primary/apiserver.pid)"
# shellcheck disable=SC1091 # written by control-plane.sh
. primary/env
read -ra nettle < <(pkg-config --libs nettle)
cc -I "$ROOT/compiler" "$ROOT/scripts/e2e/lib/print_backup.c" "$BUILD_DIR/compiler/etcd/libetcd.a" \
    "$BUILD_DIR/compiler/base/libbase.a" "${nettle[@]}" -pthread -o print_backup
same_as_etcdctl() {
    step "keys and values equal etcdctl's, $1"
    etcdctl get '' --prefix -w json | python3 -c '
import json, sys
for record in json.load(sys.stdin)["kvs"]:
    print(record["key"], record.get("value", ""))' >expected.txt
    ./print_backup "$2" | cmp - expected.txt
}
saved_is_same() {
    quietly etcdctl snapshot save saved.db
    same_as_etcdctl "$1" saved.db
}
# Events would expire between the backup and the dump.
quietly etcdctl del /registry/events/ --prefix
quietly etcdctl del /registry/masterleases/ --prefix
saved_is_same "as the API server left them"
head -c 1400000 /dev/urandom | quietly etcdctl put /large
quietly etcdctl put /empty ''
quietly etcdctl put $'/odd\n\xff' 1
for i in 1 2 3; do quietly etcdctl put /registry/namespaces/default "$i"; done
quietly etcdctl del /registry/configmaps/ --prefix
quietly etcdctl put /registry/configmaps/graph/o1 again
saved_is_same "after updates and deletes"
quietly etcdctl compact --physical "$(etcdctl get x -w fields | sed -n 's/^"Revision" : //p')"
saved_is_same "after a compaction"
quietly etcdctl defrag
saved_is_same "after a defragmentation"
same_as_etcdctl "in the member's own file" primary/etcd/member/snap/db
