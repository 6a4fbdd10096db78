version: 1
subject: routes
id: network-policy
summary: A NetworkPolicy selects no pods, or blocks a port that the render itself calls.
mode: mend
symptom: calls time out, or the pods are not isolated
messages:
  - "connect: connection timed out"
  - "504 Gateway Time-out"
  - "/metrics … context deadline exceeded"
  - "failed calling webhook … context deadline exceeded"
explanation: |
  Finds a selector that just misses its pods, the Service's port where the pod's is needed, a port
  name that the pods lack, and a port that a route, webhook, monitor or address calls and no rule
  admits. It does not judge who may call, or egress.

  Every repair is unsafe: it opens a port, or starts to isolate pods. Policies add up, and another
  may lie outside the render, so these are warnings.

  A scraped port that is open only to pods which are not Prometheus's gets a warning.
