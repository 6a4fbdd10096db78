version: 1
subject: scrapes
id: monitor-server-name
summary: A verified scrape has no serverName, or one that the served certificate lacks.
mode: mend
symptom: the target is down with a certificate error
messages:
  - "x509: cannot validate certificate for … because it doesn't contain any IP SANs"
  - "x509: certificate is valid for … not"
  - "scrape … x509: certificate signed by unknown authority"
explanation: |
  Prometheus calls a pod's IP, and a certificate holds DNS names. The repair sets `serverName` to
  a name of the certificate behind that very port: a cert-manager Certificate, a PEM in a Secret,
  or OpenShift's serving certificate. With a private issuer and no CA it adds the `ca` reference,
  or leaves a warning that one is missing.

  Unsafe:
  - With no certificate in sight, the Service's DNS name is a guess.
  - A new `tlsConfig` that lacks a CA would stop the endpoint from inheriting a scrape class's.

  Endpoints that skip verification or relabel `__address__` are left alone.

  No CA or name fits a certificate that the server signs for itself, as kube-rbac-proxy does without
  `--tls-cert-file`. That is only reported.
