version: 1
subject: charts
id: unused-value
summary: A value has no effect, as no template reads it.
mode: report
symptom: a setting is silently ignored
messages: []
explanation: |
  `check --render` looks at the keys that you give and the chart does not declare. In a HelmRelease or
  Application, which may share values with others, it looks only at those that are one slip from a key of the chart.
  With `--vary` it looks at the keys of the chart's own values.yaml too. A key that the templates do not
  seem to read is changed in one more render, and is reported only if that comes out the same.

  It says nothing of `global`, of a value whose switch is off, or under `--base`.
