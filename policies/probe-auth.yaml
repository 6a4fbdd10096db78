version: 1
subject: probes
id: probe-auth
summary: An HTTP probe sends no password to a listener that demands one.
mode: mend
symptom: the pod never gets ready, or is restarted again and again
messages:
  - "HTTP probe failed with statuscode: 401"
explanation: |
  The evidence is a product's setting that guards every path, such as `basic_auth_users`. The
  render holds no password to send, so the only repair is a TCP probe, which is unsafe. A probe
  with an `Authorization` header is not reported.
