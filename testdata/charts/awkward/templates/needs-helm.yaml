{{- /* Outside the subset, so Helm renders it. */ -}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: etcd-sync-ignore-text
  namespace: {{ .Release.Namespace }}
data:
  sync-prefix-file.txt: |
    # plain
    /registry/moves.io/plain/
    # printed
    {{- include "awkward.rules" . | nindent 4 }}
    /registry/moves.io/twice/
    {{- if and .Values.a (not .Values.b) }}
    /registry/moves.io/both/
    {{- end }}
