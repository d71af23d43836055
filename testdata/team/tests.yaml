tests:
  - name: pipelines reach the standby
    key: /registry/tekton.dev/pipelines/ci/build
    action: sync
    source: tekton/rules
  - key: /registry/secrets/ci/sh.helm.release.v1.web.v3
    value: helm.sh/release.v1
    action: ignore
  - event: delete
    key: /registry/tekton.dev/pipelines/ci/build
    action: delete
