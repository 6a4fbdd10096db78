version: 1
subject: certificates
id: webhook-service
summary: A webhook, conversion webhook or APIService names the wrong Service, namespace or port.
mode: mend
symptom: the API server cannot reach the webhook, so its calls fail
messages:
  - "failed calling webhook … service … not found"
  - "no service port … found for service"
  - "conversion webhook for … failed"
  - "ServiceNotFound"
explanation: |
  Mends the name and namespace to the Service that serves, or is named by, the certificate that
  the caller trusts, or that has the same name but for its namespace or the release's prefix. Taking one
  that merely has other callers is unsafe.
  Mends the port, which is 443 if none is given, to the Service's webhook port.

  No repair if two Services fit equally well. A conversion webhook is never dropped, since that
  changes how stored versions are read.
