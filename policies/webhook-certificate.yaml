version: 1
subject: certificates
id: webhook-certificate
summary: A caBundle is wrong or a placeholder, or the served certificate lacks the Service's name.
mode: mend
symptom: the API server does not trust the webhook, or does not serve the CRD
messages:
  - "x509: certificate relies on legacy Common Name field"
  - "x509: certificate signed by unknown authority"
  - "unable to load root certificates: unable to parse bytes as PEM block"
  - "x509: certificate is valid for"
  - "Apply failed with … conflict … clientConfig.caBundle"
explanation: |
  Checks the names and signatures of certificates that the render holds. It reads no dates.

  Mends a caBundle to the `ca.crt` of the served Secret, if that verifies the certificate, and
  removes a placeholder such as `Cg==` from a CRD. A certificate that lacks the Service's name is
  only reported: that takes a new signature.

  A placeholder such as `Cg==` in a webhook or APIService fights whatever writes the real bundle.
  Dropping it is safe beside an injector's annotation, and unsafe beside a patch Job. A server that
  signs its own certificate for another Service's name is reported.
