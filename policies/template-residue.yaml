version: 1
subject: charts
id: template-residue
summary: A value holds what a failed template left there.
mode: mend
symptom: the program cannot parse a setting
messages:
  - "invalid port … after host"
  - "strconv.ParseInt: parsing … e+0"
  - "NumberFormatException … e+0"
  - "couldn't parse image … e+0 … invalid reference format"
explanation: |
  Mends `%!s(int64=5432)` to its value, `path: map[path:/data]` to `/data`, `dnsNames: [a b]` to two
  items, and stray braces after a host. Writing `1e+06` in a setting as digits is unsafe, since a
  program may read both. Warns of `<no value>`, `<nil>` and any other `map[…]`, which only the
  chart's values can fix.

  Only values of one line are read, and none in a Secret or an alerting rule, since scripts and
  templates hold such text on purpose.

  An image tag such as `2.0240131e+07` becomes its digits with `--unsafe-fixes`.
