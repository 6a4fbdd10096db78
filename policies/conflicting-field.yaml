version: 1
subject: fields
id: conflicting-field
summary: The API server refuses two fields together.
mode: mend
symptom: the API server rejects the object
messages:
  - "may not be specified when"
  - "may only be set for externally-accessible services"
  - "may not be used when `type` is"
  - "may only be used when `type` is"
  - "only allowed for updateStrategy"
  - "may not specify more than 1"
  - "must be less than or equal to … limit"
  - "cannot be both set"
explanation: |
  Drops a field that has no use beside a written `type` or `kind`: `externalTrafficPolicy` or a
  `nodePort` on a ClusterIP Service, `rollingUpdate` beside `Recreate`. If the `type` is left out,
  that is unsafe, as it may have been forgotten. `loadBalancerSourceRanges` is never dropped.

  Where either field may be the one that was meant, as with two handlers in a probe or a request
  above its limit, it is only reported.
