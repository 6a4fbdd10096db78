version: 1
subject: routes
id: service-selector
summary: A Service misses the pods that it was meant for.
mode: mend
symptom: the Service has no endpoints
messages:
  - "no endpoints available for service"
  - "does not have any active Endpoint"
explanation: |
  Warns when a Service selects nothing, while a workload names it as its `serviceName`, has its
  name, or has all of its other labels. The repair rewrites the selector to pick that workload
  alone. It is always unsafe: the Service may have found pods outside the render, and would move
  live traffic.

  It also warns when a numeric `targetPort` goes to pods that declare only other ports.

  Labels that controllers add to pods count as present. A selector that only adds a label such as
  a leader's, or that names a custom resource, is not reported.

  A Service that has one workload's name and component, and selects another's pods, gets a warning and
  an unsafe repair.
