version: 1
subject: workloads
id: service-account
summary: A pod runs as a ServiceAccount that is absent, while the render has another for it.
mode: mend
symptom: no pod is created
messages:
  - "error looking up service account"
  - "serviceaccount … not found"
  - "is forbidden: error looking up service account"
explanation: |
  Switches to an account with the release's prefix or a similar name, or one that is bound to a
  role and used by no pod. The repair is unsafe, as cloud tooling may have made the named account.
  An account in the wrong namespace is moved, which is unsafe too.

  With no such account, nothing is reported.
