{{- /* Every way to trim, and conditions inside a line. */ -}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: etcd-sync-ignore-text
  namespace: {{ .Release.Namespace }}
data:
  sync-prefix-file.txt: |
    # 会被移走
    /registry/moves.io/first/ {{/* it sets the indentation */}}
      /registry/deeper/
    {{ if .Values.a }}
    /registry/untrimmed/
    {{ else if not .Values.b -}}
    /registry/right/
    {{ end -}}
    /registry/moves.io/after-trim/
    /registry/{{ if .Values.a }}x{{ else }}y{{ end }}/{{ if .Values.b }}z/{{ end }}
    {{ if .Values.b }}/registry/alone/{{ end }}
    /registry/joined/
      {{- .Release.Namespace -}}
    /end
    # {{ if .Values.b }}
    /registry/behind-a-comment/
    # {{ end }}
    /registry/moves.io/{{ .Release.Namespace }}/
    {{- if .Values.a }}
    {{- end }}
