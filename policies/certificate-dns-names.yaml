version: 1
subject: certificates
id: certificate-dns-names
summary: A Certificate lacks the name by which the API server calls its Service.
mode: mend
symptom: webhook calls fail with a certificate error
messages:
  - "failed calling webhook … x509: certificate is valid for … not"
  - "x509: certificate is valid for"
  - "x509: certificate is not valid for any names"
explanation: |
  The API server verifies exactly `<service>.<namespace>.svc`; the shorter and longer forms do not
  match. The repair adds that name, and the present form of any other name that was written for
  another namespace. It removes none.

  It waits until the webhook's Service resolves, so a stale name is never copied. A Certificate
  from an ACME issuer is only reported; one with public names alone and an unknown issuer is
  unsafe to extend.
