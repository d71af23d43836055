# One more layer, above all of a workload's, for events with values. values.c holds the same rules.
apiVersion: v1
kind: ConfigMap
metadata:
  name: values
  namespace: bench
  labels:
    etcd-sync.cpaas.io/enabled: "true"
  annotations:
    etcd-sync.cpaas.io/weight: "1000"
data:
  sync-prefix-file.txt: |
    /registry/secrets/
  ignore-kvs-file.txt: |
    /registry/secrets/ kubernetes.io/service-account-token
    /registry/pods/ no candidate of this layer fits a pod, so this is never looked for
  sync-kvs-file.txt: |
    /registry/configmaps/ example.com/replicate
  sync-delete-prefix-file.txt: |
    /registry/jobs/
  sync-delete-ignore.txt: |
    /registry/secrets/b
