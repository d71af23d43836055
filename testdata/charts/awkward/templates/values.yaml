{{- /* Values of each type, and ranges. */ -}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: etcd-sync-ignore-text
  namespace: {{ .Release.Namespace }}
data:
  ignore-prefix-file.txt: |-
    /registry/moves.io/plain/
    /registry/{{ .Values.team }}/{{ .Values.word }}/{{ .Values.zero }}/{{ .Values.port }}/
    {{ .Values.lines }}
    {{- if .Values.zero }}
    /registry/zero/
    {{- end }}
    {{- if .Values.absent }}
    /registry/absent/
    {{- end }}
    {{- range $site := .Values.sites }}
    {{- if .local }}
    /registry/local/{{ .name }}/
    {{- else if $.Values.a }}
    /registry/remote/{{ $site.name }}/{{ $.Release.Namespace }}/
    {{- end }}
    {{- end }}
    {{- range .Values.prefixes }}
    {{ . }}
    {{- end }}
    {{- range .Values.none }}
    {{ . }}
    {{- else }}
    /registry/none/
    {{- end }}
