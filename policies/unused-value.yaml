version: 1
subject: charts
id: unused-value
summary: A value has no effect, as no template reads it.
mode: report
symptom: a setting is silently ignored
messages: []
explanation: |
  `check --render` looks at the values that you give. It reports a key that no template reads, with the key that
  was probably meant, and a value behind a switch that is off by default. In a HelmRelease or Application, which may
  share values with others, an unknown key counts only if it is one slip from a key of the chart.

  With `--vary` it looks at the chart's own values.yaml too: a key that no template reads, or that templates only
  test; a path that is one slip from a declared one; swapped arguments of `default`; and `default true`.

  Reading the templates only proposes. The value is then changed in another render, and is reported only if
  that comes out the same. It says nothing of `global`. Under `--base`, only the keys that the change adds count.
