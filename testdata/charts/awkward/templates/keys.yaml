{{- /* Conditions around data keys and the file, and values that are no blocks. */ -}}
{{- if .Values.team }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: etcd-sync-ignore-text
  namespace: {{ .Release.Namespace }}
data:
{{- if .Values.a }}
  sync-equal-file.txt: |
    /registry/when-a
  ignore-equal.txt: /registry/only-when-a
{{- else }}
  sync-equal-file.txt: "/registry/unless-a\n/registry/{{ .Release.Namespace }}"
{{- end }}
  sync-glob-file.txt: '/registry/moves.io/*/quoted

    /registry/stays/*'
  sync-delete-ignore.txt: >
    /registry/moves.io/folded/

    /registry/stays/
  sync-prefix-file.txt: |
    /registry/moves.io/only-line/
{{- if .Values.b }}
immutable: true
{{- end }}
{{- end }}
