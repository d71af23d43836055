apiVersion: v1
kind: ConfigMap
metadata:
  name: etcd-sync-ignore-text
  namespace: cpaas-system
data:
  sync-prefix-file.txt: |
    /registry/secrets/
    /registry/secrets/argocd/
  ignore-kvs-file.txt: |
    /registry/secrets/ service-account-token
