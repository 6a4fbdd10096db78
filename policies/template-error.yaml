version: 1
subject: charts
id: template-error
summary: A chart's template crashes under values that the chart offers.
mode: report
symptom: helm install fails with a template or YAML error
messages:
  - "nil pointer evaluating interface {}"
  - "YAML parse error on … error converting YAML to JSON"
explanation: |
  Only `check --render --vary` finds it, and gives the smallest set of values that shows it. A chart's own `fail`,
  `required` or schema is a refusal and no fault. Nor is a crash that comes from the type of a value that kubemend chose.

  A nil pointer below `.Values`, a `.Values` out of scope, and a template or output that does not parse are errors.
  Any other crash is a
  warning, as the value may need another beside it.
