apiVersion: v1
kind: ConfigMap
metadata:
  name: etcd-sync-ignore-text
  namespace: cpaas-system
data:
  ignore-prefix-file.txt: |
    /registry/configmaps/cpaas-system/
  sync-prefix-file.txt: |
    /registry/configmaps/
    /registry/secrets/
  sync-glob-file.txt: |
    /registry/rolebindings/*/*
  ignore-kvs-file.txt: |
    /registry/secrets/ service-account-token
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: fleet-rules
  namespace: cpaas-system
  labels:
    etcd-sync.cpaas.io/enabled: "true"
data:
  sync-prefix-file.txt: |
    /registry/fleet.example.io/machines/
    /registry/fleet.example.io/disks/
