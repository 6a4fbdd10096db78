version: 1
subject: fields
id: misplaced-field
summary: A field is misspelt, or is at the wrong level.
mode: mend
symptom: the API server rejects the object, or silently drops the field
messages:
  - "strict decoding error: unknown field"
  - "unknown field"
  - "field not declared in schema"
  - "must specify a handler type"
  - "cannot unmarshal array into Go struct field"
explanation: |
  Looks for a field of a similar name, such as `secretName` for a secret volume's `name`, then for its
  place up to two levels above or below, and then for its only place in the whole object. The
  repair is safe if the object is rejected without it and one place fits, or if it only drops a
  second copy or a chart's `enabled: true`. Otherwise the field was being dropped, and moving it
  is unsafe.

  A list in place of a map loses its dash, or gets the key that it lacks, as `nodeSelectorTerms`. A
  `networking.k8s.io/v1` Ingress with `serviceName` and `servicePort` is converted whole or not at all.

  Any other unknown field is a warning: it may be newer than kubemend's schemas.
