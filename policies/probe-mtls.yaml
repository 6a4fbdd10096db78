version: 1
subject: probes
id: probe-mtls
summary: An HTTP or gRPC probe calls a listener that demands a client certificate.
mode: mend
symptom: the pod never gets ready, as the kubelet has no client certificate
messages:
  - "remote error: tls: certificate required"
  - "remote error: tls: bad certificate"
  - "client didn't provide a certificate"
  - "No required SSL certificate was sent"
explanation: |
  The evidence is a flag, variable or mounted config file of a known product, or the
  `clientAuthType` of a Prometheus, PrometheusAgent or Alertmanager.

  Mends:
  - The probe moves to a plain listener that is known to serve the same path.
  - Otherwise it becomes `tcpSocket` on the same port, with its timings kept. That proves only an
    open port: a sealed Vault then counts as ready. It is the one cost accepted by default, since
    the pod could never become ready before.
  - An operator's probes are overridden through `spec.containers`, as far as the operator's
    version allows.

  Optional client certificates and a mesh's mTLS are no fault. Client authentication is never
  relaxed.
