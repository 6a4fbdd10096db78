version: 1
subject: certificates
id: webhook-replica-ca
summary: Each replica of a webhook server generates a CA of its own.
mode: mend
symptom: webhook calls fail at random
messages:
  - "failed calling webhook … x509: certificate signed by unknown authority … crypto/rsa: verification error"
  - "x509: certificate signed by unknown authority"
explanation: |
  Covers the servers and versions that are known to do so (`replicaCa` in a product's file).

  Where the server can use a shared Secret and cert-manager is installed, the repair adds an
  Issuer, a Certificate and a mount, so that all replicas share one CA. cert-manager counts as
  installed with `--assume cert-manager`, if the render uses it, or if `KUBE_API_VERSIONS` lists
  it. Otherwise the repair is one replica, which is unsafe.
