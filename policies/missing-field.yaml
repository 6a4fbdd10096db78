version: 1
subject: fields
id: missing-field
summary: An object lacks a field that the API server demands.
mode: mend
symptom: the API server rejects the object
messages:
  - "Required value"
  - "missing required field"
  - "either `defaultBackend` or `rules` must be specified"
  - "must specify a handler type"
  - "must specify one of"
  - "empty selector is invalid"
explanation: |
  Names the field, and its values if they are few. No value is made up: the only repair is a `type`
  that the fields beside it determine, as `resource` does in an autoscaler's metric.

  A Deployment, StatefulSet or DaemonSet with neither a selector nor an image may be a patch, and is
  judged only under `--complete`.
