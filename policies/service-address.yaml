version: 1
subject: routes
id: service-address
summary: An address in a variable, flag, script or config file has the wrong Service or port.
mode: mend
symptom: the client cannot connect, or an init container waits for ever
messages:
  - "no such host"
  - "could not resolve host"
  - "Name or service not known"
  - "dial tcp … i/o timeout"
explanation: |
  Reads containers' variables and commands, and the ConfigMaps that pods use; never a Secret. A
  word counts as an address if it ends in `.svc`, or stands in a URL or before a port and names a
  Service or starts like the release's names. At most 64 are read in one value.

  Mends the container's port to the Service's, and a host that lacks the release's prefix. Using a
  similar host is unsafe. A headless Service passes any port, and what an operator makes is not
  reported.

  A StatefulSet's pods have DNS names only under its `serviceName`: if that is `db-headless`,
  `db-0.db` becomes `db-0.db-headless`.
