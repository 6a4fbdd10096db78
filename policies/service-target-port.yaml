version: 1
subject: routes
id: service-target-port
summary: A Service targets a port that its pods lack, or an operator's Service gets one port twice.
mode: mend
symptom: the Service's port has no endpoints, or refuses connections
messages:
  - "no endpoints available for service"
  - "connect: connection refused"
  - "spec.ports … Duplicate value"
explanation: |
  Mends `targetPort` to the port that a listener's setting gives, or that has the Service port's name
  or number. Taking the only port, or one that another Service targets, is unsafe. An
  undeclared number changes by default only if a listener's setting shows the right one or it is a
  Service's port, and never while a setting or probe mentions it.

  Only warns when the remaining port already has a Service port of its own, or has
  another role. Charts often keep a Service port for a feature that is off, and pointing a dormant
  `metrics` port at a cache's only port would publish the cache.

  A `servicePorts` entry of a Bank-Vaults Vault that collides with the operator's own 9091 or 9102
  is an error. Removing it is unsafe, since its name goes too.

  If a setting has moved a listener from its default port, and the declared port has stayed behind,
  the repair moves that port, with the probes and Services that name its number. A port whose listener
  is bound to localhost is only reported.
