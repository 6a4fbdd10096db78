version: 1
subject: routes
id: route-backend
summary: A route names the wrong Service or port.
mode: mend
symptom: the route answers 503, or is not accepted
messages:
  - "error obtaining Endpoints for Service"
  - "BackendNotFound"
  - "service port not found"
  - "503 Service Temporarily Unavailable"
explanation: |
  Covers Ingresses of every API version, the Gateway API's routes and their ReferenceGrants,
  OpenShift's Routes, Traefik's IngressRoutes, and Istio's VirtualServices and DestinationRules.

  Mends a Service's name to one that has the port and differs by the release's prefix. Any other
  renaming is unsafe, as the named Service may be installed already. Mends a port to the Service port that
  leads to that container port, or, if two signs agree, to one that speaks the route's protocol.

  No repair if the other Service or port has a route of its own, is for metrics or speaks no HTTP. A Service
  with an unrelated name is taken to be another release's, and is not reported.
