version: 1
subject: routes
id: route-scheme
summary: A route speaks plain text to a backend that speaks TLS.
mode: mend
symptom: the route answers 400 or 502
messages:
  - "The plain HTTP request was sent to HTTPS port"
  - "502 Bad Gateway"
  - "upstream prematurely closed connection"
explanation: |
  Sets ingress-nginx's `backend-protocol` to HTTPS or GRPCS, or a Traefik service's `scheme`, where
  the settings or probes of every pod behind the port show TLS. If only the port's name does, the
  repair is unsafe. An Ingress with other backends too, a Service whose pods disagree, and an
  OpenShift Route are only reported.
