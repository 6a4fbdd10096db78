version: 1
subject: certificates
id: inject-ca
summary: cert-manager's CA injection is missing, aimed at the wrong object, or not allowed.
mode: mend
symptom: the API server does not trust the webhook, so its calls fail
messages:
  - "x509: certificate signed by unknown authority"
  - "unable to fetch certificate that owns the secret"
  - "refusing to inject from secret"
explanation: |
  `cert-manager.io/inject-ca-from` takes the `namespace/name` of a Certificate, not of its Secret.
  An annotation that names the Certificate is right as it is.

  Mends:
  - a wrong name or namespace, no namespace, the Secret's name, or a placeholder;
  - the retired `certmanager.k8s.io` key;
  - a missing annotation, where the webhook serves a Certificate and has no caBundle;
  - a Certificate whose CA does not sign the one that is served;
  - `inject-ca-from-secret` on a Secret that lacks `allow-direct-injection`.

  A Certificate of another release is not reported, and neither is the annotation on a CRD with no
  conversion webhook, where it does nothing.

  A webhook with no bundle, whose certificate comes from outside the render, gets a warning if no
  annotation, Job or role could give it one. Helm 3 hides such a Job from a post-renderer, so for a
  chart only `check` tells.
