# etcd-sync replication rules of argocd
# A guard makes this layer conclude as the baseline did. Removing one changes what is replicated.
#
# Guard in ignore-kvs-file.txt
#   rule:    /registry/secrets/argocd/ service-account-token
#   source:  narrows baseline line 11: /registry/secrets/ service-account-token
#   without: PUT /registry/secrets/argocd/x with the value 'service-account-token' turns from ignore to sync when argocd/argocd-rules is applied
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-rules
  namespace: argocd
  labels:
    etcd-sync.cpaas.io/enabled: "true"
  annotations:
    etcd-sync.cpaas.io/weight: "0"
    syncrules/guards: |
      ignore-kvs-file.txt /registry/secrets/argocd/ service-account-token
      copies cpaas-system/etcd-sync-ignore-text /registry/secrets/ service-account-token
data:
  sync-prefix-file.txt: |
    /registry/secrets/argocd/
  ignore-kvs-file.txt: |
    /registry/secrets/argocd/ service-account-token
