{{- define "awkward.rules" -}}
/registry/moves.io/included/{{ .Values.team }}/
/registry/moves.io/twice/
{{- end }}
