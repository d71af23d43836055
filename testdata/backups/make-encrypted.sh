#!/usr/bin/env bash
# Makes encrypted.json: what a real API server stores under encryption.yaml.
here=$(cd "$(dirname "$0")" && pwd)
. "$here/../../scripts/e2e/lib/common.sh"

at_exit "'$ROOT/scripts/e2e/lib/control-plane.sh' stop '$WORK/site'"
quietly "$ROOT/scripts/e2e/lib/control-plane.sh" start site \
    --encryption-provider-config "$here/encryption.yaml"
# shellcheck disable=SC1091 # written by control-plane.sh
. site/env

kubectl create namespace cpaas-system
kubectl config set-context --current --namespace cpaas-system
kubectl create configmap etcd-sync-ignore-text --from-literal sync-prefix-file.txt=/registry/secrets/
kubectl create serviceaccount builder
uid=$(kubectl get serviceaccount builder -o 'jsonpath={.metadata.uid}')
kubectl create -f - <<END
apiVersion: v1
kind: Secret
type: kubernetes.io/service-account-token
metadata:
  name: token
  annotations: {kubernetes.io/service-account.name: builder, kubernetes.io/service-account.uid: $uid}
stringData: {token: NEVER-PRINTED}
END
etcdctl get '' --prefix --keys-only | grep . | grep -v cpaas-system >others
kill -9 "$(cat site/apiserver.pid)"
xargs -n 1 etcdctl del <others >/dev/null
etcdctl get '' --prefix -w json >"$here/encrypted.json"
