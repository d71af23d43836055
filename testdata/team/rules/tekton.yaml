apiVersion: v1
kind: ConfigMap
metadata:
  name: rules
  namespace: tekton
  labels:
    etcd-sync.cpaas.io/enabled: "true"
data:
  ignore-prefix-file.txt: |
    /registry/secrets/ci/
  sync-prefix-file.txt: |
    /registry/tekton.dev/
  pre-sync-prefix-file.txt: |
    /registry/tekton.dev/tasks/
