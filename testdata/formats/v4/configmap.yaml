# etcd-sync replication rules of argocd
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-rules
  namespace: argocd
  labels:
    etcd-sync.cpaas.io/enabled: "true"
  annotations:
    etcd-sync.cpaas.io/weight: "0"
    syncrules/migrated: argocd/argocd-rules
    syncrules/accepted: kvs-guess
    # Guards: copies that make this layer act as the baseline did. `syncrules refresh` updates them.
    syncrules/guards: |
      from cpaas-system/etcd-sync-ignore-text
      ignore-kvs-file.txt /registry/secrets/argocd/ service-account-token <- /registry/secrets/ service-account-token
data:
  sync-prefix-file.txt: |
    /registry/secrets/argocd/
  ignore-kvs-file.txt: |
    /registry/secrets/argocd/ service-account-token
