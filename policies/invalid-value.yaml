version: 1
subject: fields
id: invalid-value
summary: The API server refuses a value, such as a name, a label or a quantity.
mode: mend
symptom: the API server rejects the object
messages:
  - "Unsupported value … supported values"
  - "quantities must match the regular expression"
  - "unable to parse quantity's suffix"
  - "a valid label must be an empty string or consist of"
  - "a lowercase RFC 1123 … must consist of"
  - "a DNS-1035 label must consist of"
  - "must be no more than 63 characters"
  - "must be no more than 52 characters"
  - "must be between 1 and 65535"
  - "must be greater than or equal to"
  - "must be an absolute path"
  - "a valid percent string must be"
  - "a valid config key must consist of"
  - "illegal base64 data at input byte"
  - "expected exactly 5 fields"
explanation: |
  Says what is allowed, and mends what has one fix: `always` to `Always`, `128MiB` to `128Mi`,
  `https://shop.example.com` to its host, and `"1"` to `1` where a string must be a percentage or a
  name. In a label, a version's `+` becomes `_` and a tag loses its digest, and so do the selectors
  that use it.

  `2GB` may be `2G` or `2Gi`, and a name that is too long has callers, so those are only reported.
  A rule that a later Kubernetes lifts gives a warning, unless `--assume kubernetes=VERSION` settles
  it. A value with `${…}` is left alone.

  A version label of more than 63 characters is cut short with `--unsafe-fixes`.
