version: 1
products:
  tekton:
    namespace: tekton-pipelines
    match: ['tekton\.dev/signing$']
    prefixes: [/registry/secrets/global-credentials/devops-]
    groups: [tekton.dev]
    namespaces: [devops-ci]
    repo: ../tekton-config
    path: deploy/dr
platform:
  prefixes: [/registry/tekton.dev/tasks/devops-sandbox/]
