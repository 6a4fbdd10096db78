version: 1
subject: scrapes
id: monitor-auth
summary: A scrape sends no token or password to a port that demands one.
mode: mend
symptom: the target is down
messages:
  - "server returned HTTP status 401 Unauthorized"
  - "server returned HTTP status 403 Forbidden"
explanation: |
  kube-rbac-proxy, metrics-server and the like ask Kubernetes who is calling. A path that their flags
  leave open needs no token, and a client certificate counts as one. It is a warning, as a role may
  admit anyone.

  The repair has a ServiceMonitor send Prometheus's own token, over TLS only. That is never safe:
  whoever answers can use the token. A password is only reported.
