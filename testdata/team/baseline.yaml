apiVersion: v1
kind: ConfigMap
metadata:
  name: etcd-sync-ignore-text
  namespace: cpaas-system
data:
  sync-prefix-file.txt: |
    /registry/secrets/
  ignore-kvs-file.txt: |
    /registry/secrets/ helm.sh/release.v1
  sync-delete-ignore.txt: |
    /registry/secrets/ci/
    /registry/namespaces/
