{{- define "pairingd.name" -}}
{{- $name := ternary .Release.Name (printf "%s-pairingd" .Release.Name) (contains "pairingd" .Release.Name) -}}
{{- $name | trunc 63 | trimSuffix "-" -}}
{{- end }}

{{- define "pairingd.selector" -}}
app.kubernetes.io/name: pairingd
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- /* It ends with the labels, so that a template can add to them. */}}
{{- define "pairingd.metadata" -}}
name: {{ include "pairingd.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "pairingd.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}
