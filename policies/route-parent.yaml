version: 1
subject: routes
id: route-parent
summary: A route names a Gateway or listener that does not take it.
mode: mend
symptom: the route is not accepted, and its host answers 404
messages:
  - "NoMatchingParent"
  - "NotAllowedByListeners"
  - "Referenced gateway not found"
explanation: |
  Follows `parentRefs` with their `sectionName` and `port`, and a VirtualService's `gateways`. A
  listener that admits only its own namespace, and an Istio Gateway that serves none of the hosts,
  are reported. A Gateway outside the render is not reported.
