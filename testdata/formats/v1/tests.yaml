# Expected verdicts once the baseline is cleaned up. Until then another layer may be the one
# that decides. Run: syncrules test tests.yaml --rules SOURCE
tests:
  - name: sync hit
    event: put
    key: /registry/secrets/argocd/x
    value: ""
    action: sync
    source: argocd/argocd-rules
  - name: ignore hit
    event: put
    key: /registry/secrets/argocd/x
    value: service-account-token
    action: ignore
    source: argocd/argocd-rules
