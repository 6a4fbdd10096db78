version: 1
subject: scrapes
id: monitor-scheme
summary: A scrape speaks HTTP to a TLS listener, or the reverse.
mode: mend
symptom: the target is down
messages:
  - "server returned HTTP status 400 Bad Request"
  - "server gave HTTP response to HTTPS client"
  - "Client sent an HTTP request to an HTTPS server"
explanation: |
  The evidence is a listener's settings, a webhook's call to the same port, or the probes on it.
  Setting `scheme: https` is safe where that evidence is sure. It never switches verification
  off, so `monitor-server-name` may then have more to say. Leaving TLS is always unsafe.

  A scrape with no client certificate for a port that demands one gets a warning.

  Endpoints that relabel `__scheme__` or `__address__` are left alone.

  The config reloader of a Prometheus or Alertmanager shares the server's TLS from prometheus-operator
  0.71.
