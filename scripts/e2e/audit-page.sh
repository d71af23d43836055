#!/usr/bin/env bash
# Searches the audit's page in headless Chromium, among 15,000 orphans of 40 teams.
# shellcheck source=lib/common.sh
source "$(dirname "$0")/lib/common.sh"

cat >rules.yaml <<'END'
{apiVersion: v1, kind: ConfigMap, metadata: {name: etcd-sync-ignore-text, namespace: cpaas-system},
 data: {sync-prefix-file.txt: "/registry/secrets/\n/registry/namespaces/"}}
---
{apiVersion: v1, kind: ConfigMap, data: {sync-prefix-file.txt: /registry/secrets/team-7/},
 metadata: {name: seven, namespace: a, labels: {etcd-sync.cpaas.io/enabled: "true"}}}
END
timeout 300 python3 -B "$ROOT/scripts/e2e/lib/audit_page_check.py"
