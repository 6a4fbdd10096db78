version: 1
subject: certificates
id: certificate-issuer
summary: A Certificate names the wrong issuer.
mode: mend
symptom: the Certificate is never issued, and pods wait for its Secret
messages:
  - "Referenced \"Issuer\" not found"
  - "issuer.cert-manager.io … not found"
explanation: |
  Mends a `group` that is an apiVersion, and a `kind` in the wrong case. Switching to an issuer of the
  other kind, of a similar name or with no user is unsafe: the named one may exist in the cluster,
  with another CA. The Secret that a CA issuer signs with is followed too.

  An `issuerRef` with no name is an error that only the chart's values can fix. A ClusterIssuer
  outside the render, and another project's issuer, are not reported.
