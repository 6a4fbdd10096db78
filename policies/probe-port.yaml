version: 1
subject: probes
id: probe-port
summary: A probe names a port that its container lacks, or a number on which it does not listen.
mode: mend
symptom: the pod never gets ready, or is restarted again and again
messages:
  - "strconv.Atoi: parsing … invalid syntax"
  - "probe failed: … connection refused"
  - "probe failed: … context deadline exceeded (Client.Timeout exceeded while awaiting headers)"
  - "probe failed: … i/o timeout"
  - "port: Invalid value … must contain at least one letter"
explanation: |
  The kubelet looks a port's name up in the probe's own container. The API server accepts any
  name, so no dry run finds this fault.

  Mends:
  - A wrong name becomes the port that a setting gives, that the Service port of that name targets
    or that another probe calls; else a similar one, or the only one. The last two are
    unsafe unless the port is shown to speak the probe's protocol.
  - A name that another container declares becomes its number.
  - A number moves if it is the Service's, or if a setting puts the listener for that path
    elsewhere.
  - An exec probe's client, such as `curl` or `redis-cli`, follows a listener that a setting has
    moved, and leaves the Service's number for the container's.
  - A swapped path and port are swapped back.
  - The generated probes of a Bank-Vaults Vault follow `servicePorts`, through
    `vaultContainerSpec`.

  A lifecycle hook that names a port which its container lacks is reported too. Its repair is unsafe.

  No repair if two ports fit equally well, or for a number that any container declares or any
  setting mentions. A probe is never sent to a listener that is bound to localhost.
